#include "engine/analysis/regions.h"

#include "engine/base/text.h"
#include "engine/data/image.h"

#include <cmath>
#include <numbers>

namespace ocellus::analysis {
namespace {

using Kind = Region::Kind;

/// From a pixel's centre to its edge.
constexpr float half = 0.5;

struct Corners {
    Point min, max;
};

Corners cornersOf(const Region& region)
{
    const auto [left, right] = std::ranges::minmax(region.points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(region.points, {}, &Point::y);
    return {{left.x, top.y}, {right.x, bottom.y}};
}

/// By the even-odd rule.
bool polygonContains(std::span<const Point> corners, Point position)
{
    bool isInside = false;
    Point from = corners.back();
    for (const Point to : corners) {
        if ((from.y > position.y) != (to.y > position.y))
            isInside ^= position.x < from.x + (to.x - from.x) * (position.y - from.y) / (to.y - from.y);
        from = to;
    }
    return isInside;
}

} // namespace

Region regionFromBox(const Box& pixels, Kind kind)
{
    const auto edge = [](int pixel) { return static_cast<float>(pixel) - half; };
    return {kind, {{edge(pixels.left), edge(pixels.top)}, {edge(pixels.right), edge(pixels.bottom)}}};
}

Region parseRegion(std::string_view text)
{
    Region region;
    const std::size_t colon = text.find(':');
    if (colon != std::string_view::npos)
        region.kind = parseEnum<Kind>(regionKindNames, "shape", text.substr(0, colon));
    std::vector<float> numbers;
    for (const std::string_view part : split(text.substr(colon + 1), ','))
        numbers.push_back(static_cast<float>(parseNumber(trimmed(part)).value_or(NAN)));
    const bool isPolygon = region.kind == Kind::Polygon;
    if (std::ranges::any_of(numbers, [](float number) { return std::isnan(number); }) ||
        (isPolygon ? numbers.size() % 2 != 0 : numbers.size() != 4 || numbers[2] <= 0 || numbers[3] <= 0)) {
        throw Error(ErrorKind::Usage,
                    "\"{:.60}\" is not X,Y,W,H with a width and a height above 0, ellipse:X,Y,W,H or "
                    "polygon:X,Y,X,Y,X,Y",
                    text);
    }
    if (!isPolygon)
        numbers = {numbers[0] - half, numbers[1] - half, numbers[0] + numbers[2] - half,
                   numbers[1] + numbers[3] - half};
    for (std::size_t i = 0; i < numbers.size(); i += 2)
        region.points.push_back({numbers[i], numbers[i + 1]});
    checkRegion(region);
    return region;
}

std::string formatRegion(const Region& region)
{
    if (region.kind != Kind::Polygon) {
        const auto [min, max] = cornersOf(region);
        return fmt::format("{}{},{},{},{}", region.kind == Kind::Ellipse ? "ellipse:" : "", min.x + half, min.y + half,
                           max.x - min.x, max.y - min.y);
    }
    std::string text;
    for (const auto [x, y] : region.points)
        text += fmt::format("{}{},{}", text.empty() ? "polygon:" : ",", x, y);
    return text;
}

void checkRegion(const Region& region)
{
    constexpr std::size_t maxCorners = 10'000;
    const std::size_t count = region.points.size();
    if (region.kind == Kind::Polygon && (count < 3 || count > maxCorners))
        throw Error(ErrorKind::Usage, "a polygon needs from 3 to {} corners", maxCorners);
    if (region.kind != Kind::Polygon && count != 2)
        throw Error(ErrorKind::Usage, "a rectangle or an ellipse needs two opposite corners");
    const auto [min, max] = cornersOf(region);
    if (std::max({-min.x, -min.y, max.x, max.y}) > 2 * maxSide)
        throw Error(ErrorKind::Usage, "a region must lie within {} pixels of the image's corner", 2 * maxSide);
    if (min.x == max.x || min.y == max.y)
        throw Error(ErrorKind::Usage, "a region needs a width and a height");
}

Box boundsOf(const Region& region)
{
    const auto [min, max] = cornersOf(region);
    const auto first = [](float edge) { return static_cast<int>(std::floor(edge + half)); };
    const auto end = [](float edge) { return static_cast<int>(std::ceil(edge + half)); };
    return {first(min.x), first(min.y), end(max.x), end(max.y)};
}

std::optional<Box> boundsOf(std::span<const Region> regions)
{
    std::optional<Box> all;
    for (const Region& region : regions) {
        if (region.isExcluded)
            continue;
        const Box own = boundsOf(region);
        const Box rest = all.value_or(own);
        all = {std::min(own.left, rest.left), std::min(own.top, rest.top), std::max(own.right, rest.right),
               std::max(own.bottom, rest.bottom)};
    }
    return all;
}

std::vector<Point> verticesOf(const Region& region)
{
    if (region.kind == Kind::Polygon)
        return region.points;
    const auto [min, max] = cornersOf(region);
    if (region.kind == Kind::Rectangle)
        return {min, {max.x, min.y}, max, {min.x, max.y}};
    constexpr int vertices = 128;
    const Point centre{(min.x + max.x) / 2, (min.y + max.y) / 2};
    return Polygon::inscribedIn(Ellipse::withAxes(centre, max.x - centre.x, max.y - centre.y, 0, 1), vertices).vertices;
}

bool contains(const Region& region, Point position)
{
    if (region.kind == Kind::Polygon)
        return polygonContains(region.points, position);
    const auto [min, max] = cornersOf(region);
    if (region.kind == Kind::Rectangle)
        return position.x >= min.x && position.x < max.x && position.y >= min.y && position.y < max.y;
    const float across = (2 * position.x - min.x - max.x) / (max.x - min.x);
    const float down = (2 * position.y - min.y - max.y) / (max.y - min.y);
    return across * across + down * down <= 1;
}

bool isInRoi(std::span<const Region> regions, Point position)
{
    bool isIncluded = std::ranges::all_of(regions, &Region::isExcluded);
    for (const Region& region : regions) {
        if (!contains(region, position))
            continue;
        if (region.isExcluded)
            return false;
        isIncluded = true;
    }
    return isIncluded;
}

bool touchesEdge(const Polygon& polygon, const Box& view, std::span<const Region> regions)
{
    const Region image = regionFromBox(view);
    const auto isOutside = [&](Point vertex) { return !contains(image, vertex) || !isInRoi(regions, vertex); };
    // An excluded region may lie entirely inside the polygon.
    const auto liesWithin = [&](const Region& region) {
        const Point a = region.points[0];
        const Point b = region.points[1];
        return region.isExcluded && polygonContains(polygon.vertices, {(a.x + b.x) / 2, (a.y + b.y) / 2});
    };
    return std::ranges::any_of(polygon.vertices, isOutside) || std::ranges::any_of(regions, liesWithin);
}

bool touchesEdge(const Ellipse& ellipse, const Box& view, std::span<const Region> regions)
{
    // Four vertices reach an upright ellipse's bounding box, which is all that the view's straight edges need.
    return touchesEdge(Polygon::inscribedIn(ellipse, regions.empty() && ellipse.angle == 0 ? 4 : 96), view, regions);
}

bool touchesEdge(const Mask& mask, std::span<const Region> regions)
{
    const GridSize size = mask.gridSize();
    return std::ranges::any_of(mask.runs(), [&](Run run) {
        const Chord chord = mask.chordOf(run);
        if (chord.left == 0 || chord.right == size.width || chord.y == 0 || chord.y == size.height - 1 ||
            (size.depth > 1 && (chord.z == 0 || chord.z == size.depth - 1)))
            return true;
        for (int x = chord.left; x < chord.right && !regions.empty(); ++x) {
            if (!isInRoi(regions, mask.mapping().apply({static_cast<float>(x), static_cast<float>(chord.y)})))
                return true;
        }
        return false;
    });
}

} // namespace ocellus::analysis
