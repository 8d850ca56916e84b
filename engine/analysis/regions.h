#pragma once

#include "engine/base/geometry.h"
#include "engine/data/measurements.h"
#include "engine/data/shapes.h"

#include <span>
#include <string>

// A point is in the ROI if it lies in no excluded region, and in one of the included regions (if there are any).

namespace ocellus::analysis {

constexpr std::array<std::string_view, 3> regionKindNames{"rectangle", "ellipse", "polygon"};

/// The rectangle or ellipse that fills this pixel box.
Region regionFromBox(const Box& pixels, Region::Kind kind = Region::Kind::Rectangle);

/// Parses "X,Y,W,H", "ellipse:X,Y,W,H" or "polygon:X,Y,X,Y,X,Y". Throws an Error that says what is wrong.
Region parseRegion(std::string_view text);
std::string formatRegion(const Region& region);

/// Throws unless the region has an area and its coordinates are within the limits for images.
void checkRegion(const Region& region);

/// The bounding box of the pixels that the region touches.
Box boundsOf(const Region& region);

/// The bounding box of the included regions. None if there are none.
std::optional<Box> boundsOf(std::span<const Region> regions);

/// The region as a polygon.
std::vector<Point> verticesOf(const Region& region);

bool contains(const Region& region, Point position);
bool isInRoi(std::span<const Region> regions, Point position);

/// Whether part of the shape lies outside `view` or outside the ROI.
bool touchesEdge(const Polygon& polygon, const Box& view, std::span<const Region> regions = {});
bool touchesEdge(const Ellipse& ellipse, const Box& view, std::span<const Region> regions = {});

/// Whether the mask reaches the border of its image or volume, or part of it lies outside the ROI.
bool touchesEdge(const Mask& mask, std::span<const Region> regions = {});

} // namespace ocellus::analysis
