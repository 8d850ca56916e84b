// CPU reference of the segment detector. It keeps each segment's points in a list, and grows one seed at a time.

#include "engine/ops/hough/line_points_reference.h"
#include "engine/ops/hough/segment_search.h"
#include "kernels/hough/segment_constants.h"

namespace ocellus::ops::reference {
namespace {

struct Seed {
    LineModel line;
    int along = 0, across = 0;
};

std::optional<LineModel> fitAround(const PointMap& points, const LineModel& line, int along)
{
    const Support support = supportOf(points, line, segmentBand, along - SeedRadius, along + SeedRadius);
    return support.size() >= SeedSupport ? std::optional(fitted(support, line)) : std::nullopt;
}

std::optional<Seed> seedAt(const PointMap& points, const LinePoint& point)
{
    LineModel tangent{.isSteep = isWithin(point.angleTo(0), 45)};
    const cv::Point pixel = tangent.turned(point.pixel);
    if (point.gradient == 0 || pixel.x % SeedSpacing != 0)
        return std::nullopt;
    tangent.tilt = -tangent.turned(point.normal()).x / tangent.turned(point.normal()).y;
    tangent.start = tangent.residualOf(point.position);
    const std::optional<LineModel> line = fitAround(points, tangent, pixel.x);
    const std::optional<LineModel> before =
        line && pixel.x % SeedRenewal != 0 ? fitAround(points, *line, pixel.x - SeedSpacing) : std::nullopt;
    if (!line || (before && fitAround(points, *before, pixel.x - 2 * SeedSpacing)))
        return std::nullopt;
    return Seed{*line, pixel.x, pixel.y};
}

/// One end of a growing segment.
struct Front {
    int direction;
    int reached, end = reached;
    int points = 0;
    int streak = MinStreakLength, gap = 0;
    int piece = 0, gapBeforePiece = 0; ///< The points past a gap that are still too few to be joined
    bool isGrowing = true;

    void addPoint(int otherPoints)
    {
        if (++streak < MinStreakLength)
            return;
        if (piece == 0)
            gapBeforePiece = gap;
        gap = 0;
        piece += streak == MinStreakLength ? MinStreakLength : 1;
        if (static_cast<float>(std::min(piece, points + otherPoints + 1)) >=
            pieceToGap * static_cast<float>(gapBeforePiece)) {
            points += std::exchange(piece, 0);
            end = reached;
        }
    }

    void grow(const PointMap& map, const LineModel& line, int steps, double maxGap, int otherPoints, Support& support)
    {
        for (int i = 0; i < steps && isGrowing; ++i) {
            reached += direction;
            if (Support found = supportOf(map, line, segmentBand, reached, reached); !found.empty()) {
                support.merge(found);
                addPoint(otherPoints);
                continue;
            }
            streak = 0;
            gap += pointsBeside(map, line, reached).empty() ? 1 : 0;
            isGrowing = reached >= 0 && reached < (line.isSteep ? map.size().height : map.size().width) &&
                        gap * line.stepLength() <= maxGap &&
                        std::abs(reached - end) * line.stepLength() <= 2 * maxGap + maxOcclusion;
        }
    }
};

struct Grown {
    LineModel line;
    int first = 0, last = 0;
    std::tuple<int, bool, int, int> rank;
};

std::optional<Grown> grow(const PointMap& points, const Seed& seed, const SegmentSearch& search)
{
    Front back{-1, seed.along};
    Front ahead{1, seed.along};
    LineModel line = seed.line;
    Support support;
    for (int round = 0; (back.isGrowing || ahead.isGrowing) && std::abs(line.tilt) <= maxSegmentTilt; ++round) {
        const int steps = std::min<int>(FirstGrowth << std::min(round / 2, 8), MaxGrowth);
        const int backPoints = back.points;
        back.grow(points, line, steps, search.maxGap, ahead.points, support);
        ahead.grow(points, line, steps, search.maxGap, backPoints, support);
        if (support.size() >= MinFitPoints)
            line = fitted(support, seed.line);
    }
    if (std::abs(line.tilt) > maxSegmentTilt || (ahead.end - back.end) * line.stepLength() < search.minLength)
        return std::nullopt;
    // The kernels keep only these bits of the seed's position.
    return Grown{line,
                 back.end,
                 ahead.end,
                 {static_cast<int>((back.points + ahead.points + 1) * line.stepLength()), line.isSteep,
                  seed.along / SeedSpacing % 1024, seed.across % 32}};
}

/// The distance from the line to the nearest point of any direction at this step.
double clearanceAt(const PointMap& points, const LineModel& line, int step)
{
    double clearance = std::numeric_limits<double>::infinity();
    for (const LinePoint* point : pointsAt(points, line, step, JunctionRadius))
        clearance = std::min(clearance, line.distanceTo(point->position));
    return clearance;
}

double estimateEnd(const PointMap& points, const LineModel& line, int known, int direction)
{
    int hidden = 0;
    for (int run = 1; run * line.stepLength() < maxEndExtension && run - hidden <= JunctionSteps &&
                      std::isfinite(clearanceAt(points, line, known + direction * run));
         ++run)
        hidden = clearanceAt(points, line, known + direction * run) <= mergingDistance ? run : hidden;
    return known + direction * std::max(hidden / 2.0, hidden - double{maxEndUncertainty});
}

/// The segment's points from the first streak that it owns to the last.
Support ownRangeOf(Support support, const cv::Mat1b& isTaken)
{
    std::vector<int> streakEnds;
    int streak = 0;
    int previous = 0;
    for (const auto& [step, point] : support) {
        streak = isTaken(point->pixel) ? 0 : (step == previous + 1 ? streak : 0) + 1;
        previous = step;
        if (streak >= MinStreakLength)
            streakEnds.push_back(step);
    }
    std::erase_if(support, [&](const auto& entry) {
        return streakEnds.empty() || entry.first <= streakEnds.front() - MinStreakLength ||
               entry.first > streakEnds.back();
    });
    return support;
}

/// The segment and its strength, if enough of it is not taken.
std::optional<std::pair<double, Segment>> trim(const PointMap& points, const Grown& grown, const cv::Mat1b& isTaken,
                                               const SegmentSearch& search)
{
    const LineModel& line = grown.line;
    const Support all = ownRangeOf(supportOf(points, line, segmentBand, grown.first, grown.last), isTaken);
    if (all.empty())
        return std::nullopt;
    Support own = all;
    std::erase_if(own, [&](const auto& entry) { return isTaken(entry.second->pixel) != 0; });
    const int steps = all.rbegin()->first - all.begin()->first;
    const auto count = static_cast<float>(own.size());
    const float score = static_cast<float>(all.size()) / static_cast<float>(steps + 1);
    if (steps * line.stepLength() < search.minLength || count < minOwnFraction * static_cast<float>(all.size()) ||
        score < search.minScore)
        return std::nullopt;

    double gradient = 0;
    double variance = 0;
    for (const auto& [step, point] : own) {
        gradient += point->gradient / count;
        variance += std::pow(line.residualOf(point->position), 2) / count;
    }
    const auto endOf = [&, refitted = fitted(own, line)](const Support::value_type& known,
                                                         int direction) -> cv::Point2f {
        return refitted.positionAt(known.second->isRidge ? estimateEnd(points, line, known.first, direction)
                                                         : known.first);
    };
    const cv::Point2f start = endOf(*all.begin(), -1);
    const cv::Point2f stop = endOf(*all.rbegin(), 1);
    return std::pair(count * line.stepLength() * std::pow(gradient, 0.75) / (finestResidual + std::sqrt(variance)),
                     Segment{start.x, start.y, stop.x, stop.y, score});
}

} // namespace

std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search)
{
    const PointMap points = findLinePoints(input);
    std::vector<Grown> all;
    for (const LinePoint& point : points.all()) {
        const std::optional<Seed> seed = seedAt(points, point);
        if (const std::optional<Grown> grown = seed ? grow(points, *seed, search) : std::nullopt)
            all.push_back(*grown);
    }
    std::ranges::sort(all, std::greater(), &Grown::rank);

    std::multimap<double, Segment, std::greater<>> found;
    cv::Mat1b isTaken(points.size(), 0);
    for (const Grown& grown : all) {
        if (const auto segment = trim(points, grown, isTaken, search))
            found.insert(*segment);
        for (int step = grown.first; step <= grown.last; ++step) {
            for (const LinePoint* point : pointsBeside(points, grown.line, step))
                isTaken(point->pixel) |= isParallel(*point, grown.line) ? 1 : 0;
        }
    }
    return inOrder(found);
}

} // namespace ocellus::ops::reference
