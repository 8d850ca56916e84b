// The line and segment detectors in plain form: unpacked points, and lines as a point and a direction.

#include "engine/ops/common/reference.h"
#include "engine/ops/hough/courses.h"
#include "kernels/hough/edge_rules.h"
#include "kernels/hough/line_rules.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <map>
#include <numbers>

namespace ocellus::reference {
namespace {

constexpr double degree = std::numbers::pi / 180;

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

PointMap findPoints(const Image& input)
{
    const cv::Mat2f slopes = slopesOf(blurred(planesOf(input), edgeBlur));
    const auto [noise, contrast] = levelsOf(slopes);
    const std::vector<EdgePoint> found = edgePointsOf(slopes, std::max(edgeToNoise * noise, lineToContrast * contrast));
    PointMap edges(slopes.size());
    PointMap points(slopes.size());
    for (const EdgePoint& edge : found)
        edges.keepSteeper(edge);
    for (const EdgePoint& edge : found) {
        for (const cv::Point across : {cv::Point(1, 0), cv::Point(0, 1)}) {
            if (std::abs(edge.normal.dot(across)) >= std::cos(flankSearchSkew * degree))
                points.keepSteeper(middleOfStroke(edges, edge, across));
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
    cv::Point2d placeAt(int step) const
    {
        if (isSteep())
            return {through.x - (step - through.y) * normal.y / normal.x, 1.0 * step};
        return {1.0 * step, through.y - (step - through.x) * normal.x / normal.y};
    }
};

/// Points by their step along a line.
using Support = std::map<int, const EdgePoint*>;

std::vector<Straight> findPeaks(const PointMap& points, double leastVotes)
{
    const auto normalAt = [](int angle) { return cv::Point2d(std::cos(angle * degree), std::sin(angle * degree)); };
    const cv::Point2d centre = cv::Point(points.size().width / 2, points.size().height / 2);
    const int reach = cvCeil(cv::norm(centre)) + 4;
    cv::Mat1f votes(AngleCells, 2 * reach + 1, 0.0F);
    for (const EdgePoint& point : points.all()) {
        const int nearest = cvRound(std::atan2(point.normal.y, point.normal.x) / degree);
        for (int spread = -VoteSpread; point.slope > 0 && spread <= VoteSpread; ++spread) {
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

/// The steps between `from` and `to` that have no point of the line's direction anywhere near.
int emptySteps(const PointMap& points, const Straight& line, int from, int to)
{
    int count = 0;
    for (int step = from + 1; step < to; ++step) {
        count += std::ranges::none_of(pixelsAt(line, step, VeilReach),
                                      [&](cv::Point pixel) { return runsAlong(points.at(pixel), line); });
    }
    return count;
}

/// Splits the support at long gaps, after dropping the points that are not in a firm streak.
std::vector<Support> stretchesOf(const PointMap& points, const Straight& line, const Support& support,
                                 double longestGap)
{
    std::vector<Support> stretches;
    for (auto start = support.begin(); start != support.end();) {
        auto stop = start;
        int length = 0;
        for (; stop != support.end() && stop->first == start->first + length; ++stop)
            ++length;
        if (length >= FirmStreak) {
            if (stretches.empty() ||
                emptySteps(points, line, stretches.back().rbegin()->first, start->first) * line.stepLength() >
                    longestGap)
                stretches.emplace_back();
            stretches.back().insert(start, stop);
        }
        start = stop;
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
            if (static_cast<float>(shared) > mostSharedPoints * count || score < search.leastScore ||
                steps * line.stepLength() < search.leastLength)
                continue;
            const Straight own = fitted(stretch);
            const auto onOwn = [&](int step) -> cv::Point2f {
                return line.placeAt(step) - own.normal * own.normal.dot(line.placeAt(step) - own.through);
            };
            const cv::Point2f start = onOwn(stretch.begin()->first);
            const cv::Point2f stop = onOwn(stretch.rbegin()->first);
            found.emplace(lengthOf(stretch, line), Segment{start.x, start.y, stop.x, stop.y, score});
        }
    };
    forEachStraight(points, search.leastSupport(), judge);
    return inOrder(found);
}

} // namespace ocellus::reference
