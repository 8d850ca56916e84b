#pragma once

#include "engine/data/detections.h"
#include "engine/data/image.h"

#include <span>

// Synthetic images with known ground truth, for the samples, the benchmark and the tests. All are 8-bit, with camera
// blur and noise, and are deterministic for a given seed.

namespace ocellus::samples {

/// Up to `count` circles that lie wholly inside the shape and do not touch.
std::vector<Circle> scatterCircles(Shape shape, int count, float minRadius, float maxRadius, int seed);

/// Bright discs on a dark background; tinted and unevenly lit if the shape has three channels.
Image drawDroplets(Shape shape, std::span<const Circle> circles, int seed);

/// Like scatterCircles(), with aspect ratios from 1 to `maxAspect`. The radii are those of the major axes.
std::vector<Ellipse> scatterEllipses(Shape shape, int count, float minRadius, float maxRadius, float maxAspect,
                                     int seed);

/// Bright ellipses on a dark background.
Image drawEllipses(Shape shape, std::span<const Ellipse> ellipses, int seed);

/// Back-lit bubbles: dark rims on a bright background, around a bright core of `coreFraction` of the radius.
Image drawBubbles(Shape shape, std::span<const Circle> circles, float coreFraction, int seed);

/// Circles in a hexagonal lattice of that spacing, each moved a little at random.
std::vector<Circle> packCircles(Shape shape, float radius, float spacing, int seed);

/// Segments of at least a quarter of the shape's width.
std::vector<Segment> scatterSegments(Shape shape, int count, int seed);

/// Thin bright lines on a dark background.
Image drawFibres(Shape shape, std::span<const Segment> segments, int seed);

/// An oval specimen around `centre`, with 0.35 of the shape's width and 0.7 of its height. Each seed gives it new
/// spots.
Image drawSpottedSpecimen(Shape shape, Point centre, int seed);

/// Overlapping shapes of every size. This "dead leaves" model has the edges and blobs of a photograph.
Image drawDeadLeaves(Shape shape, int seed);

/// A camera pose over a flat scene.
struct Viewpoint {
    double x = 0, y = 0; ///< The scene point at the centre of the view
    double rotation = 0; ///< In degrees
    double zoom = 1;
    double squeeze = 1; ///< Horizontal foreshortening, as from an oblique view

    /// From the scene to an image of that size.
    Homography homography(Size image) const;
};

/// Renders the scene as a camera at that viewpoint sees it.
Image renderView(const Image& scene, Size size, const Viewpoint& viewpoint);

/// A slice through a hollow ball of glowing nuclei, `depth` pixels from its middle. Unlike the others it has 12 bits.
Image drawEmbryoSlice(Shape shape, double depth, int seed);

} // namespace ocellus::samples
