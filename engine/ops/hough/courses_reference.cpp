// The line and segment detectors in plain form: unpacked points, and lines as a point and a direction.

#include "engine/ops/common/defects.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/statistics_reference.h"
#include "engine/ops/hough/courses.h"
#include "kernels/hough/edge_rules.h"
#include "kernels/hough/line_rules.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <map>

namespace ocellus::reference {
namespace {

/// At most one point for each pixel. A slope of zero means none.
class PointMap {
public:
    explicit PointMap(cv::Size size) : size_(size), points_(size.area()) {}

    cv::Size size() const { return size_; }
    const std::vector<EdgePoint>& all() const { return points_; }

    const EdgePoint* at(cv::Point pixel) const
    {
        const EdgePoint* point =
            cv::Rect({}, size_).contains(pixel) ? &points_[pixel.y * size_.width + pixel.x] : nullptr;
        return point && point->slope > 0 ? point : nullptr;
    }

    void keepSteeper(const EdgePoint& point)
    {
        EdgePoint& kept = points_[point.pixel.y * size_.width + point.pixel.x];
        kept = point.slope > kept.slope ? point : kept;
    }

private:
    cv::Size size_;
    std::vector<EdgePoint> points_;
};

EdgePoint middleOfStroke(const PointMap& edges, const EdgePoint& edge, cv::Point across)
{
    for (int distance = 1; distance <= FlankSearch; ++distance) {
        for (const EdgePoint* other :
             {edges.at(edge.pixel + distance * across), edges.at(edge.pixel - distance * across)}) {
            if (!other || -other->normal.dot(edge.normal) < std::cos(flankSkew * degree) ||
                std::max(edge.slope, other->slope) > flankRatio * std::min(edge.slope, other->slope))
                continue;
            if (std::abs(edge.normal.dot(other->place - edge.place)) > widestStroke)
                return edge;
            const cv::Point2d middle = (edge.place + other->place) / 2;
            const cv::Point2d normal = edge.normal - other->normal;
            return {middle, middle, normal / cv::norm(normal), edge.slope};
        }
    }
    return edge;
}

/// The second differences, smoothed along the other axis, of the channel that curves most.
std::optional<EdgePoint> crestAt(const Planes& planes, cv::Point pixel, double leastSlope)
{
    const auto valueOf = [&](const cv::Mat1f& plane, cv::Point offset) -> double {
        return plane(std::clamp(pixel.y + offset.y, 0, plane.rows - 1),
                     std::clamp(pixel.x + offset.x, 0, plane.cols - 1));
    };
    const auto filtered = [&](const cv::Mat1f& plane, const cv::Vec3d& across, const cv::Vec3d& down) {
        double sum = 0;
        for (int i = 0; i < 9; ++i)
            sum += across[i % 3] * down[i / 3] * valueOf(plane, {i % 3 - 1, i / 3 - 1});
        return sum;
    };
    const cv::Vec3d smooth(0.25, 0.5, 0.25);
    const cv::Vec3d first(-0.5, 0, 0.5);
    const cv::Vec3d second(1, -2, 1);
    const auto traceOf = [&](const cv::Mat1f& plane) {
        return filtered(plane, second, smooth) + filtered(plane, smooth, second);
    };
    const cv::Mat1f& plane =
        *std::ranges::max_element(planes, {}, [&](const cv::Mat1f& any) { return std::abs(traceOf(any)); });
    const double sign = traceOf(plane) < 0 ? 1 : -1;
    const double split = -sign * (filtered(plane, second, smooth) - filtered(plane, smooth, second));
    const double mixed = -sign * 2 * filtered(plane, first, first);
    const double curvature = (std::abs(traceOf(plane)) + std::hypot(split, mixed)) / 2;
    const double angle = std::atan2(mixed, split) / 2;
    const cv::Point2d normal(std::cos(angle), std::sin(angle));
    const cv::Point2d offset =
        normal * sign * normal.dot({filtered(plane, first, smooth), filtered(plane, smooth, first)}) / curvature;
    int lower = 0;
    for (int i = 0; i < GroundSamples; ++i)
        lower += sign * (valueOf(plane, {}) -
                         valueOf(plane, normal * (NearestGround + i / 2 * GroundSpacing) * (i % 2 ? 1 : -1))) >
                 crestToCurvature * curvature;
    if (curvature > crestToLeastSlope * leastSlope &&
        std::max(std::abs(offset.x), std::abs(offset.y)) <= crestOverreach && lower >= LowerGroundSamples)
        return EdgePoint{pixel, cv::Point2d(pixel) + offset, normal, curvature};
    return std::nullopt;
}

bool flanksCrest(const PointMap& crests, const EdgePoint& edge)
{
    const cv::Point across = std::abs(edge.normal.x) >= std::abs(edge.normal.y) ? cv::Point(1, 0) : cv::Point(0, 1);
    for (int step = -CrestReach; step <= CrestReach; ++step) {
        const EdgePoint* crest = crests.at(edge.pixel + step * across);
        if (crest && (step == 0 || std::abs(crest->normal.dot(edge.normal)) >= std::cos(flankSkew * degree)))
            return true;
    }
    return false;
}

PointMap findPoints(const Image& input)
{
    const Image mended = replaceDefects(input, Defects::Pixels);
    const Planes planes = blurred(planesOf(mended), edgeBlur);
    const cv::Mat2f slopes = slopesOf(planes);
    const auto [noise, contrast, pixelNoise] = levelsOf(slopes, mended);
    const double leastSlope = std::max(edgeToNoise * noise, lineToContrast * contrast);
    PointMap crests(slopes.size());
    for (int i = 0; i < slopes.size().area(); ++i) {
        if (const std::optional<EdgePoint> crest = crestAt(planes, {i % slopes.cols, i / slopes.cols}, leastSlope))
            crests.keepSteeper(*crest);
    }

    const std::vector<EdgePoint> found = edgePointsOf(slopes, leastSlope);
    PointMap edges(slopes.size());
    PointMap points = crests;
    for (const EdgePoint& edge : found)
        edges.keepSteeper(edge);
    for (const EdgePoint& edge : found) {
        for (const cv::Point across : {cv::Point(1, 0), cv::Point(0, 1)}) {
            const EdgePoint middle = middleOfStroke(edges, edge, across);
            if (std::abs(edge.normal.dot(across)) >= std::cos(flankSearchSkew * degree) && !flanksCrest(crests, edge) &&
                !crests.at(middle.pixel))
                points.keepSteeper(middle);
        }
    }
    return points;
}

struct Straight {
    cv::Point2d through;
    cv::Point2d normal;

    bool isSteep() const { return std::abs(normal.x) > std::abs(normal.y); }
    double stepLength() const { return 1 / std::max(std::abs(normal.x), std::abs(normal.y)); }
    double distanceTo(cv::Point2d place) const { return std::abs(normal.dot(place - through)); }

    /// Where it crosses that row, if it is steep, or else that column.
    cv::Point2d placeAt(double step) const
    {
        if (isSteep())
            return {through.x - (step - through.y) * normal.y / normal.x, step};
        return {step, through.y - (step - through.x) * normal.x / normal.y};
    }
};

/// Points by their step along a line.
using Support = std::map<int, const EdgePoint*>;

bool hasPartner(const PointMap& points, const EdgePoint& point)
{
    const cv::Point across = Straight{{}, point.normal}.isSteep() ? cv::Point(1, 0) : cv::Point(0, 1);
    for (const int distance : {-PartnerDistance, +PartnerDistance}) {
        const cv::Point ahead = point.place + distance * cv::Point2d(-point.normal.y, point.normal.x);
        for (const cv::Point pixel : {ahead - across, ahead, ahead + across}) {
            const EdgePoint* other = points.at(pixel);
            if (other && std::abs(other->normal.dot(point.normal)) >= std::cos(partnerSkew * degree) &&
                std::abs(point.normal.dot(other->place - point.place)) <= partnerBand)
                return true;
        }
    }
    return false;
}

std::vector<Straight> findPeaks(const PointMap& points, double leastVotes)
{
    const auto normalAt = [](int angle) { return cv::Point2d(std::cos(angle * degree), std::sin(angle * degree)); };
    const cv::Point2d centre = cv::Point(points.size().width / 2, points.size().height / 2);
    const int reach = cvCeil(cv::norm(centre)) + 4;
    cv::Mat1f votes(AngleCells, 2 * reach + 1, 0.0F);
    for (const EdgePoint& point : points.all()) {
        if (point.slope == 0 || !hasPartner(points, point))
            continue;
        const int nearest = cvRound(std::atan2(point.normal.y, point.normal.x) / degree);
        for (int spread = -VoteSpread; spread <= VoteSpread; ++spread) {
            const int angle = (nearest + spread + 2 * AngleCells) % AngleCells;
            ++votes(angle, reach + cvRound(normalAt(angle).dot(point.place - centre)));
        }
    }
    cv::Mat1f highest;
    cv::filter2D(votes, votes, -1, cv::Matx13f(0.5, 1, 0.5));
    cv::dilate(votes, highest, {});
    std::vector<cv::Point> cells;
    cv::findNonZero((votes == highest) & (votes >= leastVotes), cells);
    std::vector<Straight> peaks(cells.size());
    std::ranges::transform(cells, peaks.begin(), [&](cv::Point cell) {
        return Straight{centre + (cell.x - reach) * normalAt(cell.y), normalAt(cell.y)};
    });
    return peaks;
}

bool runsAlong(const EdgePoint* point, const Straight& line)
{
    return point && std::abs(point->normal.dot(line.normal)) >= std::cos(pointSkew * degree);
}

std::vector<cv::Point> pixelsAt(const Straight& line, int step, int reach = 1)
{
    const cv::Point nearest = line.placeAt(step);
    const cv::Point across = line.isSteep() ? cv::Point(1, 0) : cv::Point(0, 1);
    std::vector<cv::Point> pixels;
    for (int i = -reach; i <= reach; ++i)
        pixels.push_back(nearest + i * across);
    return pixels;
}

Support supportOf(const PointMap& points, const Straight& line, double band)
{
    Support support;
    for (int step = 0; step < (line.isSteep() ? points.size().height : points.size().width); ++step) {
        double nearest = band;
        for (const cv::Point pixel : pixelsAt(line, step)) {
            const EdgePoint* point = points.at(pixel);
            if (runsAlong(point, line) && line.distanceTo(point->place) < nearest) {
                nearest = line.distanceTo(point->place);
                support[step] = point;
            }
        }
    }
    return support;
}

Support denseOnly(Support support)
{
    std::map<int, int> counts;
    for (const auto& [step, point] : support)
        ++counts[step / ChunkSteps];
    std::erase_if(support, [&](const auto& entry) { return counts[entry.first / ChunkSteps] < DenseChunk; });
    return support;
}

Straight fitted(const Support& support)
{
    std::vector<cv::Point2f> places;
    for (const auto& [step, point] : support)
        places.emplace_back(point->place);
    cv::Vec4f line;
    cv::fitLine(places, line, cv::DIST_L2, 0, 0.01, 0.01);
    return {{line[2], line[3]}, {-line[1], line[0]}};
}

double lengthOf(const Support& support, const Straight& line)
{
    return static_cast<double>(support.size()) * line.stepLength();
}

/// The values, by falling strength.
template <typename Value>
std::vector<Value> inOrder(const std::multimap<double, Value, std::greater<>>& byStrength)
{
    std::vector<Value> values;
    values.reserve(byStrength.size());
    for (const auto& [strength, value] : byStrength)
        values.push_back(value);
    return values;
}

std::vector<Straight> findStraights(const PointMap& points, double leastLength)
{
    const double leastVotes = std::min<double>(votesToLength * leastLength, mostNeededVotes);
    std::multimap<double, Straight, std::greater<>> found;
    for (Straight line : findPeaks(points, leastVotes)) {
        double length = 0;
        for (const double band : {widestBand, widestBand, (widestBand + narrowestBand) / 2, narrowestBand}) {
            const Support support = denseOnly(supportOf(points, line, band));
            length = lengthOf(support, line);
            if (length < leastVotes)
                break;
            line = fitted(support);
        }
        if (length >= leastLength)
            found.emplace(length, line);
    }
    return inOrder(found);
}

/// Calls `judge(line, support, taken)` for each line, strongest first. `taken` marks the pixels of stronger ones.
template <typename Judge>
void forEachStraight(const PointMap& points, double leastLength, Judge judge)
{
    cv::Mat1b taken(points.size(), 0);
    for (const Straight& line : findStraights(points, leastLength)) {
        const Support support = supportOf(points, line, narrowestBand);
        judge(line, support, taken);
        for (const auto& [step, point] : denseOnly(support)) {
            for (const cv::Point pixel : pixelsAt(line, step)) {
                if (points.at(pixel))
                    taken(pixel) = 1;
            }
        }
    }
}

/// How far the nearest point of any direction lies from the line at this step.
double clearanceAt(const PointMap& points, const Straight& line, int step)
{
    double clearance = std::numeric_limits<double>::infinity();
    for (const cv::Point pixel : pixelsAt(line, step, HidingReach)) {
        if (const EdgePoint* point = points.at(pixel))
            clearance = std::min(clearance, line.distanceTo(point->place));
    }
    return clearance;
}

double guessEnd(const PointMap& points, const Straight& line, int known, int direction)
{
    int hidden = 0;
    for (int run = 1; run * line.stepLength() < longestGuess && run - hidden <= JunctionSteps &&
                      std::isfinite(clearanceAt(points, line, known + direction * run));
         ++run)
        hidden = clearanceAt(points, line, known + direction * run) <= mergingDistance ? run : hidden;
    return known + direction * std::max(hidden / 2.0, hidden - double{mostDoubt});
}

std::vector<Support> firmStreaksOf(const Straight& line, const Support& support)
{
    std::vector<Support> streaks;
    for (const auto& entry : support) {
        if (streaks.empty() || streaks.back().rbegin()->first + 1 != entry.first)
            streaks.emplace_back();
        streaks.back().insert(entry);
    }
    std::erase_if(streaks, [&](const Support& streak) {
        double skew = 0;
        for (const auto& [step, point] : streak)
            skew += std::atan(line.normal.cross(point->normal) / line.normal.dot(point->normal)) / degree;
        return streak.size() < FirmStreak || std::abs(skew) > streakSkew * static_cast<double>(streak.size());
    });
    return streaks;
}

/// Joins streaks over the gaps that are short, and short for the pieces on their two sides.
std::vector<Support> stretchesOf(const PointMap& points, const Straight& line, const Support& support,
                                 double longestGap)
{
    std::vector<Support> stretches;
    Support beyond;
    double needed = 0;
    for (const Support& streak : firmStreaksOf(line, support)) {
        int gap = 0;
        const Support& before = beyond.empty() && !stretches.empty() ? stretches.back() : beyond;
        for (int step = before.empty() ? streak.begin()->first : before.rbegin()->first + 1;
             step < streak.begin()->first; ++step)
            gap += std::isinf(clearanceAt(points, line, step));
        const bool isFar = stretches.empty() || gap * line.stepLength() > longestGap;
        needed = beyond.empty() ? pieceToGap * static_cast<double>(gap) : needed;
        if (isFar)
            beyond.clear();
        beyond.insert(streak.begin(), streak.end());
        if (!isFar && static_cast<double>(beyond.size()) < needed)
            continue;
        if (isFar || static_cast<double>(stretches.back().size()) < needed)
            stretches.emplace_back();
        stretches.back().merge(beyond);
    }
    return stretches;
}

} // namespace

std::vector<Line> findLines(const Image& input, float leastLength)
{
    const double diagonal = std::hypot(input.shape().width, input.shape().height);
    std::multimap<double, Line, std::greater<>> found;
    forEachStraight(findPoints(input), leastLength, [&](const Straight& line, Support support, const cv::Mat1b& taken) {
        std::erase_if(support, [&](const auto& entry) { return taken(entry.second->pixel) != 0; });
        support = denseOnly(support);
        const double length = lengthOf(support, line);
        if (length < leastLength)
            return;
        const Straight own = fitted(support);
        const double theta = std::fmod(std::atan2(own.normal.y, own.normal.x) / degree + 360, 180);
        const double rho = own.through.dot({std::cos(theta * degree), std::sin(theta * degree)});
        found.emplace(length, Line{static_cast<float>(rho), static_cast<float>(theta),
                                   static_cast<float>(std::min(length / diagonal, 1.0))});
    });
    return inOrder(found);
}

std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search)
{
    const PointMap points = findPoints(input);
    std::multimap<double, Segment, std::greater<>> found;
    const auto judge = [&](const Straight& line, const Support& support, const cv::Mat1b& taken) {
        for (const Support& stretch : stretchesOf(points, line, support, search.longestGap)) {
            const auto count = static_cast<float>(stretch.size());
            const auto shared =
                std::ranges::count_if(stretch, [&](const auto& entry) { return taken(entry.second->pixel); });
            const int steps = stretch.rbegin()->first - stretch.begin()->first;
            const float score = count / static_cast<float>(steps + 1);
            if (static_cast<float>(shared) > mostSharedPoints * count ||
                steps * line.stepLength() < nearMissShare * search.leastLength)
                continue;
            const Straight own = fitted(stretch);
            const auto onOwn = [&](double step) -> cv::Point2f {
                return line.placeAt(step) - own.normal * own.normal.dot(line.placeAt(step) - own.through);
            };
            const cv::Point2f start = onOwn(guessEnd(points, line, stretch.begin()->first, -1));
            const cv::Point2f stop = onOwn(guessEnd(points, line, stretch.rbegin()->first, 1));
            if (const Segment segment{start.x, start.y, stop.x, stop.y, score}; search.accepts(segment))
                found.emplace(lengthOf(stretch, line), segment);
        }
    };
    forEachStraight(points, search.leastSupport(), judge);
    return inOrder(found);
}

} // namespace ocellus::reference
