#pragma once

#include "engine/data/measurements.h"
#include "engine/ops/common/reference.h"
#include "kernels/hough/line_constants.h"

#include <bit>
#include <map>

// CPU reference of line_points.h and of walking along a line: unpacked points, and a list of them for each line. It
// quantises and breaks ties as the kernels do, so the two differ only by rounding.

namespace ocellus::ops::reference {

/// Wraps an angle, in FullTurn units, to within half a `period` of zero.
inline int wrapped(int angle, int period)
{
    return (angle % period + period + period / 2) % period - period / 2;
}

inline bool isWithin(int angle, double degrees)
{
    return std::abs(angle) <= degrees * int{FullTurn} / 360;
}

inline int turnOf(cv::Point2d direction)
{
    return cvRound(std::atan2(direction.y, direction.x) / degree * int{FullTurn} / 360);
}

inline cv::Point2d unitAt(double degrees)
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

PointMap findLinePoints(const Image& input, std::span<const Region> regions = {});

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

/// The points within `radius` pixels of the line at this step.
std::vector<const LinePoint*> pointsAt(const PointMap& points, const LineModel& line, int step, int radius = 1);

/// Like pointsAt(), but none where the line is outside the image.
std::vector<const LinePoint*> pointsBeside(const PointMap& points, const LineModel& line, int step);

bool isParallel(const LinePoint& point, const LineModel& line);

/// For each step from `first` to `last`, the nearest parallel point within `band` pixels.
Support supportOf(const PointMap& points, const LineModel& line, double band, int first, int last);

/// Least-squares fit to the points' residuals.
LineModel fitted(const Support& support, const LineModel& line);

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

} // namespace ocellus::ops::reference
