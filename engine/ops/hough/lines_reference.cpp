// CPU reference of the line and segment detectors: unpacked points, and a list of them for each line. It quantises and
// breaks ties as the kernels do, so the two differ only by rounding.

#include "engine/ops/common/defects.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/statistics_reference.h"
#include "engine/ops/hough/line_candidates.h"
#include "kernels/hough/edge_constants.h"
#include "kernels/hough/line_constants.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace ocellus::ops::reference {
namespace {

/// Wraps an angle, in FullTurn units, to within half a `period` of zero.
int wrapped(int angle, int period)
{
    return (angle % period + period + period / 2) % period - period / 2;
}

bool isWithin(int angle, double degrees)
{
    return std::abs(angle) <= degrees * int{FullTurn} / 360;
}

int turnOf(cv::Point2d direction)
{
    return cvRound(std::atan2(direction.y, direction.x) / degree * int{FullTurn} / 360);
}

cv::Point2d unitAt(double degrees)
{
    return {std::cos(degrees * degree), std::sin(degrees * degree)};
}

/// An edge or ridge point, quantised as in the kernels. A gradient of zero means no point.
struct LinePoint {
    cv::Point pixel;
    cv::Point2d position;
    int angle = 0; ///< Of the normal, in FullTurn units
    float gradient = 0;
    bool isRidge = false;

    static LinePoint quantised(cv::Point pixel, cv::Point2d offset, int angle, double gradient, bool isRidge = false)
    {
        constexpr std::uint32_t gradientBits = 0xFFE00000;
        const auto snapped = [steps = double{OffsetSteps}](double value) {
            return std::clamp(std::floor((value + 0.5) * steps + 0.5), 0.0, steps) / steps - 0.5;
        };
        return {pixel, cv::Point2d(pixel) + cv::Point2d(snapped(offset.x), snapped(offset.y)),
                (angle + FullTurn) % FullTurn,
                std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(gradient)) & gradientBits),
                isRidge};
    }

    cv::Point2d normal() const { return unitAt(360.0 * angle / int{FullTurn}); }
    int angleTo(int other) const { return wrapped(angle - other, FullTurn / 2); }

    /// A step along the row or the column, whichever is closer to the normal.
    cv::Point across() const { return isWithin(angleTo(0), 45) ? cv::Point(1, 0) : cv::Point(0, 1); }
    auto priority() const { return std::tuple(isRidge, gradient, angle, position.x, position.y); }
};

/// At most one point for each pixel.
class PointMap {
public:
    explicit PointMap(cv::Size size) : size_(size), points_(size.area()) {}

    cv::Size size() const { return size_; }
    const std::vector<LinePoint>& all() const { return points_; }

    const LinePoint* at(cv::Point pixel) const
    {
        const LinePoint* point =
            cv::Rect({}, size_).contains(pixel) ? &points_[pixel.y * size_.width + pixel.x] : nullptr;
        return point && point->gradient > 0 ? point : nullptr;
    }

    void keepSteeper(const LinePoint& point)
    {
        LinePoint& kept = points_[point.pixel.y * size_.width + point.pixel.x];
        kept = point.priority() > kept.priority() ? point : kept;
    }

private:
    cv::Size size_;
    std::vector<LinePoint> points_;
};

const LinePoint* oppositeEdgeOf(const PointMap& edges, const LinePoint& edge, cv::Point across)
{
    for (int distance = 1; distance <= StrokeSearchSteps; ++distance) {
        for (const LinePoint* other :
             {edges.at(edge.pixel + distance * across), edges.at(edge.pixel - distance * across)}) {
            if (other && !other->isRidge &&
                isWithin(wrapped(edge.angle - other->angle + FullTurn / 2, FullTurn), maxStrokeEdgeAngle) &&
                std::max(edge.gradient, other->gradient) <=
                    maxStrokeEdgeRatio * std::min(edge.gradient, other->gradient))
                return std::abs(edge.normal().dot(other->position - edge.position)) <= maxStrokeWidth ? other : nullptr;
        }
    }
    return nullptr;
}

LinePoint middleOfStroke(const PointMap& edges, const LinePoint& edge, cv::Point across)
{
    const LinePoint* oppositeEdge = oppositeEdgeOf(edges, edge, across);
    const LinePoint& other = oppositeEdge ? *oppositeEdge : edge;
    const cv::Point2d middle = (edge.position + other.position) / 2 + cv::Point2d(offsetTieBreak, offsetTieBreak);
    const cv::Point nearest = middle;
    const cv::Point pixel(std::min(nearest.x, edges.size().width - 1), std::min(nearest.y, edges.size().height - 1));
    return LinePoint::quantised(pixel, middle - cv::Point2d(nearest), edge.angle + other.angleTo(edge.angle) / 2,
                                edge.gradient);
}

/// Uses the channel with the strongest curvature, from second differences smoothed along the other axis.
std::optional<LinePoint> ridgeAt(const Planes& planes, cv::Point pixel, double minGradient)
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
    for (int i = 0; i < BackgroundProbes; ++i)
        lower += sign * (valueOf(plane, {}) -
                         valueOf(plane, normal * (FirstProbeDistance + i / 2 * ProbeSpacing) * (i % 2 ? 1 : -1))) >
                 ridgeHeightToCurvature * curvature;
    if (curvature > ridgeToMinGradient * minGradient &&
        std::max(std::abs(offset.x), std::abs(offset.y)) <= maxRidgeOffset && lower >= MinLowerProbes)
        return LinePoint::quantised(pixel, offset, turnOf(normal), curvature, true);
    return std::nullopt;
}

bool isBesideRidge(const PointMap& ridges, const LinePoint& edge)
{
    for (int step = -RidgeEdgeDistance; step <= RidgeEdgeDistance; ++step) {
        const LinePoint* ridge = ridges.at(edge.pixel + step * edge.across());
        if (ridge && isWithin(edge.angleTo(ridge->angle), maxStrokeEdgeAngle))
            return true;
    }
    return false;
}

PointMap findPoints(const Image& input)
{
    const Image cleaned = replaceDefects(input, Defects::Pixels);
    const Planes planes = blurred(planesOf(cleaned), edgeSigma);
    const cv::Mat2f gradients = gradientsOf(planes);
    const auto [noise, contrast, pixelNoise] = gradientStatsOf(gradients, cleaned);
    const double minGradient = std::max(edgeToNoise * noise, lineToContrast * contrast);
    PointMap ridges(gradients.size());
    for (int i = 0; i < gradients.size().area(); ++i) {
        if (const std::optional<LinePoint> ridge =
                ridgeAt(planes, {i % gradients.cols, i / gradients.cols}, minGradient))
            ridges.keepSteeper(*ridge);
    }

    PointMap edges = ridges;
    for (const EdgePoint& edge : edgePointsOf(gradients, minGradient))
        edges.keepSteeper(LinePoint::quantised(edge.pixel, edge.position - cv::Point2d(edge.pixel), turnOf(edge.normal),
                                               edge.gradient));
    PointMap points = ridges;
    for (const LinePoint& edge : edges.all()) {
        if (edge.gradient == 0 || edge.isRidge || isBesideRidge(ridges, edge))
            continue;
        if (isWithin(edge.angleTo(0), strokeSearchAngle))
            points.keepSteeper(middleOfStroke(edges, edge, {1, 0}));
        if (isWithin(edge.angleTo(FullTurn / 4), strokeSearchAngle))
            points.keepSteeper(middleOfStroke(edges, edge, {0, 1}));
    }
    return points;
}

/// The line across = start + tilt × step. Its steps are rows if it is steep, and else columns.
struct LineModel {
    double start = 0;
    double tilt = 0;
    bool isSteep = false;

    /// Converts (x, y) to (step, across), and back.
    cv::Point2d turned(cv::Point2d position) const { return isSteep ? cv::Point2d(position.y, position.x) : position; }
    cv::Point2d positionAt(double step) const { return turned({step, start + tilt * step}); }
    cv::Point2d normal() const { return turned({-tilt, 1}) / stepLength(); }
    double stepLength() const { return std::sqrt(static_cast<float>(1 + tilt * tilt)); }
    double residualOf(cv::Point2d position) const { return turned(position).y - start - tilt * turned(position).x; }
    double distanceTo(cv::Point2d position) const { return std::abs(residualOf(position)) / stepLength(); }
};

/// Points by their step along a line.
using Support = std::map<int, const LinePoint*>;

bool hasPartner(const PointMap& points, const LinePoint& point)
{
    const cv::Point2d normal = point.normal();
    for (const int distance : {-PartnerDistance, +PartnerDistance}) {
        const cv::Point ahead = point.pixel + cv::Point(point.position - cv::Point2d(point.pixel) +
                                                        distance * cv::Point2d(-normal.y, normal.x));
        for (const cv::Point pixel : {ahead - point.across(), ahead, ahead + point.across()}) {
            const LinePoint* other = points.at(pixel);
            if (other && isWithin(other->angleTo(point.angle), maxPartnerAngle) &&
                static_cast<float>(std::abs(normal.dot(other->position - point.position))) <= partnerBand)
                return true;
        }
    }
    return false;
}

std::vector<LineModel> findPeaks(const PointMap& points, double minVotes)
{
    const cv::Point2d centre = cv::Point(points.size().width / 2, points.size().height / 2);
    const int radius = cvCeil(cv::norm(centre)) + 4;
    cv::Mat1f votes(AngleCells, 2 * radius + 1, 0.0F);
    for (const LinePoint& point : points.all()) {
        if (point.gradient == 0 || !hasPartner(points, point))
            continue;
        const auto nearest = static_cast<int>(std::lround(360.0 * point.angle / int{FullTurn}));
        for (int spread = -VoteSpread; spread <= VoteSpread; ++spread) {
            const int angle = (nearest + spread + AngleCells) % AngleCells;
            ++votes(angle, radius + cvRound(static_cast<float>(unitAt(angle).dot(point.position - centre))));
        }
    }
    cv::filter2D(votes, votes, -1, cv::Matx13f(0.5, 1, 0.5));
    std::vector<cv::Point> cells;
    cv::findNonZero(peaksOf(votes) & (votes >= minVotes), cells);
    std::ranges::stable_sort(cells, {}, [&](cv::Point cell) { return std::pair(cell.y, cell.x < radius); });
    std::vector<LineModel> peaks(cells.size());
    std::ranges::transform(cells, peaks.begin(), [&](cv::Point cell) {
        const LineModel axes{.isSteep = std::abs(cell.y - 90) > 45};
        const cv::Point2d normal = axes.turned(unitAt(cell.y));
        return LineModel{(cell.x - radius + unitAt(cell.y).dot(centre)) / normal.y, -normal.x / normal.y, axes.isSteep};
    });
    return peaks;
}

/// The points within `radius` pixels of the line at this step.
std::vector<const LinePoint*> pointsAt(const PointMap& points, const LineModel& line, int step, int radius = 1)
{
    const int nearest = static_cast<int>(std::trunc(static_cast<float>(line.start + line.tilt * step) + 0.5));
    std::vector<const LinePoint*> near;
    for (int across = nearest - radius; across <= nearest + radius; ++across) {
        if (const LinePoint* point = points.at(line.turned(cv::Point(step, across))))
            near.push_back(point);
    }
    return near;
}

bool isInImage(const PointMap& points, const LineModel& line, int step)
{
    const cv::Point2d position = line.positionAt(step);
    return position.x > -1 && position.y > -1 && position.x < points.size().width && position.y < points.size().height;
}

Support supportOf(const PointMap& points, const LineModel& line, double band)
{
    const int angle = turnOf(line.normal());
    Support support;
    for (int step = 0; step < (line.isSteep ? points.size().height : points.size().width); ++step) {
        if (!isInImage(points, line, step))
            continue;
        double nearest = band;
        for (const LinePoint* point : pointsAt(points, line, step)) {
            if (isWithin(point->angleTo(angle), maxSupportAngle) && line.distanceTo(point->position) < nearest) {
                nearest = line.distanceTo(point->position);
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

/// Least-squares fit to the points' residuals.
LineModel fitted(const Support& support, const LineModel& line)
{
    if (support.size() < 2)
        return line;
    cv::Matx22d normal;
    cv::Vec2d rhs;
    for (const auto& [step, point] : support) {
        const cv::Vec2d row(1, step);
        normal += row * row.t();
        rhs += line.residualOf(point->position) * row;
    }
    const cv::Vec2d change = normal.solve(rhs, cv::DECOMP_LU);
    return {line.start + change[0], line.tilt + change[1], line.isSteep};
}

float lengthOf(const Support& support, const LineModel& line)
{
    return static_cast<float>(support.size()) * static_cast<float>(line.stepLength());
}

/// The values, by descending strength.
template <typename Value>
std::vector<Value> inOrder(const std::multimap<double, Value, std::greater<>>& byStrength)
{
    std::vector<Value> values;
    values.reserve(byStrength.size());
    for (const auto& [strength, value] : byStrength)
        values.push_back(value);
    return values;
}

std::vector<LineModel> findLineModels(const PointMap& points, double minLength)
{
    const double minVotes = std::min<double>(votesToLength * minLength, maxNeededVotes);
    std::multimap<double, LineModel, std::greater<>> found;
    for (LineModel line : findPeaks(points, minVotes)) {
        double length = 0;
        for (const double band : {initialBand, initialBand, (initialBand + finalBand) / 2, finalBand}) {
            const Support support = denseOnly(supportOf(points, line, band));
            length = lengthOf(support, line);
            if (length < minVotes)
                break;
            line = fitted(support, line);
        }
        if (length >= minLength)
            found.emplace(length, line);
    }
    return inOrder(found);
}

/// Tells the line of one rank which points are its own, and which belong to stronger lines.
struct Claims {
    cv::Mat1i owners;
    int rank;

    bool isTaken(const Support::value_type& entry) const { return owners(entry.second->pixel) < rank; }
    bool isOwn(const Support::value_type& entry) const { return owners(entry.second->pixel) == rank; }
};

/// Calls `visit(line, support, claims)` for each line, strongest first.
template <typename Visit>
void forEachLineModel(const PointMap& points, double minLength, Visit visit)
{
    cv::Mat1i owners(points.size(), std::numeric_limits<int>::max());
    int rank = 0;
    for (const LineModel& line : findLineModels(points, minLength)) {
        const Support support = supportOf(points, line, finalBand);
        std::set<int> chunks;
        for (const auto& [step, point] : denseOnly(support))
            chunks.insert(step / ChunkSteps);
        for (const int chunk : chunks) {
            for (int step = chunk * ChunkSteps; step < (chunk + 1) * ChunkSteps; ++step) {
                if (!isInImage(points, line, step))
                    continue;
                for (const LinePoint* point : pointsAt(points, line, step))
                    owners(point->pixel) = std::min(owners(point->pixel), rank);
            }
        }
        visit(line, support, Claims{owners, rank++});
    }
}

/// The distance from the line to the nearest point of any direction at this step.
double clearanceAt(const PointMap& points, const LineModel& line, int step)
{
    double clearance = std::numeric_limits<double>::infinity();
    for (const LinePoint* point : pointsAt(points, line, step, OcclusionRadius))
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

std::vector<Support> streaksOf(const LineModel& line, const Support& support)
{
    std::vector<Support> streaks;
    for (const auto& entry : support) {
        if (streaks.empty() || streaks.back().rbegin()->first + 1 != entry.first)
            streaks.emplace_back();
        streaks.back().insert(entry);
    }
    std::erase_if(streaks, [&](const Support& streak) {
        int skew = 0;
        for (const auto& [step, point] : streak)
            skew += point->angleTo(turnOf(line.normal()));
        return streak.size() < MinStreakLength || !isWithin(skew, maxStreakAngle * static_cast<double>(streak.size()));
    });
    return streaks;
}

/// Joins streaks across gaps that are short, both absolutely and relative to the pieces on either side.
std::vector<Support> stretchesOf(const PointMap& points, const LineModel& line, const Support& support, double maxGap)
{
    std::vector<Support> stretches;
    Support beyond;
    double needed = 0;
    for (const Support& streak : streaksOf(line, support)) {
        int gap = 0;
        const Support& before = beyond.empty() && !stretches.empty() ? stretches.back() : beyond;
        for (int step = before.empty() ? streak.begin()->first : before.rbegin()->first + 1;
             step < streak.begin()->first; ++step)
            gap += std::isinf(clearanceAt(points, line, step));
        const bool isFar = stretches.empty() || gap * line.stepLength() > maxGap;
        needed = beyond.empty() ? pieceToGap * static_cast<float>(gap) : needed;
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

std::vector<Line> findLines(const Image& input, float minLength)
{
    const double diagonal = std::hypot(input.shape().width, input.shape().height);
    std::multimap<double, Line, std::greater<>> found;
    // The kernels search for near misses too, and a weak peak may lead to a strong line.
    const double searched = nearMissScoreRatio * minLength;
    forEachLineModel(findPoints(input), searched, [&](const LineModel& line, Support support, const Claims& claims) {
        std::erase_if(support, [&](const auto& entry) { return claims.isTaken(entry); });
        support = denseOnly(support);
        const double length = lengthOf(support, line);
        if (length < minLength)
            return;
        const LineModel own = fitted(support, line);
        const double theta = std::fmod(std::atan2(own.normal().y, own.normal().x) / degree + 360, 180);
        const double rho = own.positionAt(0).dot(unitAt(theta));
        found.emplace(length, Line{static_cast<float>(rho), static_cast<float>(theta),
                                   static_cast<float>(std::min(length / diagonal, 1.0))});
    });
    return inOrder(found);
}

std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search)
{
    const PointMap points = findPoints(input);
    std::multimap<double, Segment, std::greater<>> found;
    const auto visit = [&](const LineModel& line, const Support& support, const Claims& claims) {
        for (const Support& stretch : stretchesOf(points, line, support, search.maxGap)) {
            const auto count = static_cast<float>(stretch.size());
            const auto shared =
                std::ranges::count_if(stretch, [&](const auto& entry) { return claims.isTaken(entry); });
            const int steps = stretch.rbegin()->first - stretch.begin()->first;
            const float score = count / static_cast<float>(steps + 1);
            if (static_cast<float>(shared) > maxSharedFraction * count ||
                std::ranges::none_of(stretch, [&](const auto& entry) { return claims.isOwn(entry); }) ||
                steps * line.stepLength() < nearMissScoreRatio * search.minLength)
                continue;
            const LineModel own = fitted(stretch, line);
            const cv::Point2f start = own.positionAt(estimateEnd(points, line, stretch.begin()->first, -1));
            const cv::Point2f stop = own.positionAt(estimateEnd(points, line, stretch.rbegin()->first, 1));
            if (const Segment segment{start.x, start.y, stop.x, stop.y, score}; search.accepts(segment))
                found.emplace(lengthOf(stretch, line), segment);
        }
    };
    forEachLineModel(points, search.minSupport(), visit);
    return inOrder(found);
}

} // namespace ocellus::ops::reference
