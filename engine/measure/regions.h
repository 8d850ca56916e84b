#pragma once

#include "engine/core/geometry.h"
#include "engine/core/measurements.h"

#include <span>
#include <string>

// A place counts if it lies in no region that is left out, and in one of the others, if there are any.

namespace ocellus {

constexpr std::array<std::string_view, 3> regionKindNames{"rectangle", "ellipse", "polygon"};

/// The rectangle or the ellipse that fills these pixels.
Region regionFromBox(const Box& pixels, Region::Kind kind = Region::Kind::Rectangle);

/// "X,Y,W,H", "ellipse:X,Y,W,H" or "polygon:X,Y,X,Y,X,Y". Throws an Error that says what is wrong.
Region parseRegion(std::string_view text);
std::string formatRegion(const Region& region);

/// Throws unless it has an area, and lies within the largest picture's reach.
void checkRegion(const Region& region);

/// The pixels that it touches.
Box boundsOf(const Region& region);

/// Of those that are not left out. None if there are no such.
std::optional<Box> boundsOf(std::span<const Region> regions);

bool contains(const Region& region, Point place);
bool isInRoi(std::span<const Region> regions, Point place);

/// Whether a part of the circle lies outside `view`, or does not count.
bool touchesEdge(const Circle& circle, const Box& view, std::span<const Region> regions = {});

} // namespace ocellus
