#pragma once

#include "engine/data/mask.h"

#include <array>
#include <optional>
#include <variant>
#include <vector>

namespace ocellus::inline data {

// What a detection can look like. Angles are in degrees, from x towards y.

struct Circle {
    float x, y, radius;
    float score;
    bool operator==(const Circle&) const = default;
};

/// The semi-axes are `a` ≥ `b`, and `angle` is that of `a`, from 0 up to 180.
struct Ellipse {
    float x, y, a, b, angle;
    float score;

    /// A circle that is round in the scene, in pixels that are `pixelAspect` times as wide as they are high.
    static Ellipse of(const Circle& circle, double pixelAspect = 1);

    /// Takes the semi-axes in either order, and any angle.
    static Ellipse withAxes(Point centre, double along, double across, double degrees, float score);

    /// The circle of the same area.
    Circle asCircle() const;

    /// The point's coordinates along the two axes, in units of the semi-axes. Their norm is 1 on the outline.
    Point normalised(Point point) const;
    bool contains(Point point) const;

    /// The ellipse after x and y are multiplied by these factors.
    Ellipse scaled(double alongX, double alongY) const;

    bool operator==(const Ellipse&) const = default;
};

/// The points where x cos(theta) + y sin(theta) = rho, with theta from 0 up to 180.
struct Line {
    float rho, theta;
    float score;
    bool operator==(const Line&) const = default;
};

struct Segment {
    float x1, y1, x2, y2;
    float score;
    bool operator==(const Segment&) const = default;
};

/// A point with a scale and an orientation, like cv::KeyPoint.
struct Keypoint {
    float x, y;
    float size; ///< The side length of the filter that found it
    float angle;
    float response;
    bool operator==(const Keypoint&) const = default;
};

/// A closed outline, and the position that stands for it.
struct Polygon {
    float x, y;
    std::vector<Point> vertices;

    /// Has `count` vertices on the ellipse, starting at the end of its major axis.
    static Polygon inscribedIn(const Ellipse& ellipse, int count);

    bool operator==(const Polygon&) const = default;
};

/// An object of any shape: its centroid and its pixels.
struct Particle {
    float x, y;
    Mask mask;
    bool operator==(const Particle&) const = default;
};

/// The shapes of a table's rows. The alternatives are in the order of ShapeKind.
using Shapes = std::variant<std::vector<Circle>, std::vector<Ellipse>, std::vector<Line>, std::vector<Segment>,
                            std::vector<Keypoint>, std::vector<Polygon>, std::vector<Particle>>;
enum class ShapeKind { Circle, Ellipse, Line, Segment, Keypoint, Polygon, Particle };

/// A shape's centre. A line has none.
template <typename Type>
std::optional<Point> centreOf(const Type& shape)
{
    if constexpr (std::is_same_v<Type, Line>)
        return std::nullopt;
    else if constexpr (std::is_same_v<Type, Segment>)
        return Point{(shape.x1 + shape.x2) / 2, (shape.y1 + shape.y2) / 2};
    else
        return Point{shape.x, shape.y};
}

/// The ellipse in the mapping's source coordinates.
Ellipse mapped(const Ellipse& ellipse, const ScaleOffset& mapping);

/// A 3×3 matrix in row-major order.
using Homography = std::array<double, 9>;
constexpr Homography identityHomography{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// The same transform, between the mapping's source coordinates.
Homography conjugated(const Homography& homography, const ScaleOffset& mapping);

inline Point transformPoint(const Homography& homography, Point point)
{
    const auto row = [&](std::size_t i) {
        return homography.at(i) * point.x + homography.at(i + 1) * point.y + homography.at(i + 2);
    };
    return {static_cast<float>(row(0) / row(6)), static_cast<float>(row(3) / row(6))};
}

} // namespace ocellus::inline data
