#pragma once

#include "engine/core/detections.h"
#include "engine/core/image.h"

#include <span>

// Generated pictures with known truth, for the samples, the benchmark and the tests. All are 8-bit, with the blur and
// noise of a camera, and a seed always gives the same one.

namespace ocellus {

/// Up to `count` circles that lie wholly inside the shape and do not touch.
std::vector<Circle> scatterCircles(Shape shape, int count, float minRadius, float maxRadius, int seed);

/// Bright discs on a dark ground; tinted, and unevenly lit, if the shape has three channels.
Image drawDroplets(Shape shape, std::span<const Circle> circles, int seed);

/// Segments of at least a quarter of the shape's width.
std::vector<Segment> scatterSegments(Shape shape, int count, int seed);

/// Thin bright strokes on a dark ground.
Image drawFibres(Shape shape, std::span<const Segment> segments, int seed);

/// Overlapping shapes of every size. This "dead leaves" model has the edges and blobs of a photograph.
Image drawDeadLeaves(Shape shape, int seed);

struct Viewpoint {
    double x = 0, y = 0; ///< The place that is seen in the middle
    double turn = 0;     ///< In degrees
    double zoom = 1;
    double squeeze = 1; ///< Of the width, as from a slant

    /// From the scene to a picture of that size.
    Homography homography(Size image) const;
};

Image renderView(const Image& scene, Size size, const Viewpoint& viewpoint);

/// A slice through a hollow ball of glowing nuclei, `depth` pixels from its middle. Unlike the others it has 12 bits.
Image drawEmbryoSlice(Shape shape, double depth, int seed);

} // namespace ocellus
