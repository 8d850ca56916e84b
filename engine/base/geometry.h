#pragma once

#include <algorithm>
#include <cstdint>
#include <numbers>

namespace ocellus::inline base {

constexpr double degree = std::numbers::pi / 180; ///< In radians

/// A position in pixels. Pixel centres are at integers, with x to the right and y down.
struct Point {
    float x, y;
    bool operator==(const Point&) const = default;
};

/// 1 if the move crosses the segment from `a` to `b` to its right, as the image is seen; -1 to its left; otherwise 0.
inline int crossingOf(Point a, Point b, Point from, Point to)
{
    const auto isRightOf = [](Point start, Point end, Point point) {
        return (double{end.x} - start.x) * (double{point.y} - start.y) >
               (double{end.y} - start.y) * (double{point.x} - start.x);
    };
    return isRightOf(from, to, a) == isRightOf(from, to, b) ? 0 : int{isRightOf(a, b, to)} - int{isRightOf(a, b, from)};
}

/// A width and a height in pixels.
struct Size {
    int width = 0;
    int height = 0;
    bool operator==(const Size&) const = default;
};

/// A pixel rectangle from (left, top) up to, but not including, (right, bottom). Matches `Box` in the kernels.
struct Box {
    std::int32_t left = 0, top = 0, right = 0, bottom = 0;

    static Box of(Size size) { return {0, 0, size.width, size.height}; }

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    Size size() const { return {width(), height()}; }
    bool isEmpty() const { return right <= left || bottom <= top; }
    Box translated(int x, int y) const { return {left + x, top + y, right + x, bottom + y}; }

    Box intersected(const Box& other) const
    {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }

    bool operator==(const Box&) const = default;
};

/// Maps a cropped or resized image's coordinates to those of its source: source = scale × position + (x, y).
struct ScaleOffset {
    double scale = 1;
    double x = 0;
    double y = 0;

    /// Composes with `later`, the mapping of an image that was derived from this one.
    ScaleOffset then(const ScaleOffset& later) const
    {
        return {scale * later.scale, scale * later.x + x, scale * later.y + y};
    }

    /// Converts to source coordinates.
    Point apply(Point point) const
    {
        return {static_cast<float>(scale * point.x + x), static_cast<float>(scale * point.y + y)};
    }

    ScaleOffset inverse() const { return {1 / scale, -x / scale, -y / scale}; }

    bool operator==(const ScaleOffset&) const = default;
};

/// Integer division, rounded up.
template <typename Integer>
constexpr Integer ceilDiv(Integer total, Integer size)
{
    return (total + size - 1) / size;
}

} // namespace ocellus::inline base
