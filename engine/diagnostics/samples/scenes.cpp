#include "engine/diagnostics/samples/scenes.h"

#include "engine/data/opencv_view.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <numbers>

namespace ocellus::samples {
namespace {

const cv::Vec3f backgroundColour(22, 40, 58);

/// Blends `colourAt(pixel)` in where the signed `distanceAt(pixel)` is negative, with an edge one pixel soft.
template <typename Distance, typename Colour>
void paint(cv::Mat3f& canvas, const cv::Rect2f& bounds, Distance distanceAt, const Colour& colourAt)
{
    const cv::Rect area = (cv::Rect(bounds) - cv::Point(3, 3) + cv::Size(6, 6)) & cv::Rect({}, canvas.size());
    for (int y = area.y; y < area.br().y; ++y) {
        for (int x = area.x; x < area.br().x; ++x) {
            const cv::Point2f pixel = cv::Point(x, y);
            if (const float cover = std::min(0.5F - distanceAt(pixel), 1.0F); cover > 0)
                canvas(y, x) += cover * (colourAt(pixel) - canvas(y, x));
        }
    }
}

Image simulateCamera(const cv::Mat3f& canvas, int channels, double noise, cv::RNG& random,
                     SampleType type = SampleType::UInt8)
{
    constexpr double lensBlur = 0.8;
    cv::Mat light;
    cv::GaussianBlur(canvas, light, {}, lensBlur);
    if (channels == 1)
        cv::cvtColor(light, light, cv::COLOR_RGB2GRAY);
    cv::Mat grain(light.size(), light.type());
    random.fill(grain, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(noise));
    return fromMat(light + grain).as(type);
}

cv::Mat3f litBackground(Shape shape)
{
    cv::Mat3f canvas(shape.height, shape.width);
    canvas.forEach([&](cv::Vec3f& colour, const int* at) {
        const double offCentre = std::hypot(1.0 * at[1] / shape.width - 0.45, 1.0 * at[0] / shape.height - 0.4);
        colour = backgroundColour * (1.35 - offCentre * offCentre);
    });
    return canvas;
}

} // namespace

std::vector<Circle> scatterCircles(Shape shape, int count, float minRadius, float maxRadius, int seed)
{
    constexpr float spacing = 1.1F;
    constexpr int triesPerCircle = 400;
    cv::RNG random(seed);
    std::vector<Circle> circles;
    for (int tried = 0; std::ssize(circles) < count && tried < count * triesPerCircle; ++tried) {
        const float radius = std::exp(random.uniform(std::log(minRadius), std::log(maxRadius)));
        const auto within = [&](int side) { return random.uniform(radius + 4, static_cast<float>(side) - radius - 5); };
        const Circle circle{within(shape.width), within(shape.height), radius, 1};
        if (std::ranges::all_of(circles, [&](const Circle& other) {
                return std::hypot(other.x - circle.x, other.y - circle.y) >= spacing * (other.radius + radius);
            }))
            circles.push_back(circle);
    }
    return circles;
}

Image drawDroplets(Shape shape, std::span<const Circle> circles, int seed)
{
    cv::Mat3f canvas = litBackground(shape);
    cv::RNG tints; // The same for every seed, so that a droplet keeps its colour from frame to frame.
    for (const Circle& circle : circles) {
        const cv::Point2f centre(circle.x, circle.y);
        const cv::Vec3f tint = cv::Vec3f(tints.uniform(95.0F, 135.0F), 178, 200) * tints.uniform(0.68F, 1.0F);
        const auto fromCentre = [&](cv::Point2f pixel) { return static_cast<float>(cv::norm(pixel - centre)); };
        const auto shaded = [&](cv::Point2f pixel) {
            const float fromLight = fromCentre(pixel + cv::Point2f(0.3F, 0.35F) * circle.radius) / circle.radius;
            return tint * (1 + 0.22F * std::exp(-3 * fromLight * fromLight));
        };
        paint(
            canvas, {circle.x - circle.radius, circle.y - circle.radius, 2 * circle.radius, 2 * circle.radius},
            [&](cv::Point2f pixel) { return fromCentre(pixel) - circle.radius; }, shaded);
    }
    cv::RNG random(seed);
    return simulateCamera(canvas, shape.channels, 4, random);
}

std::vector<Ellipse> scatterEllipses(Shape shape, int count, float minRadius, float maxRadius, float maxAspect,
                                     int seed)
{
    cv::RNG random(seed);
    std::vector<Ellipse> ellipses;
    for (const auto& [x, y, radius, score] : scatterCircles(shape, count, minRadius, maxRadius, seed))
        ellipses.push_back(
            {x, y, radius, radius / random.uniform(1.0F, maxAspect), random.uniform(0.0F, 180.0F), score});
    return ellipses;
}

Image drawEllipses(Shape shape, std::span<const Ellipse> ellipses, int seed)
{
    cv::RNG random(seed);
    cv::Mat3f canvas = litBackground(shape);
    for (const Ellipse& ellipse : ellipses) {
        const auto distanceAt = [&](cv::Point2f pixel) {
            const auto [along, across] = ellipse.normalised({pixel.x, pixel.y});
            const float norm = std::hypot(along, across);
            return norm > 0 ? (norm - 1) * norm / std::hypot(along / ellipse.a, across / ellipse.b) : -ellipse.b;
        };
        const cv::Vec3f colour = cv::Vec3f(150, 190, 200) * random.uniform(0.7F, 1.0F);
        paint(canvas, {ellipse.x - ellipse.a, ellipse.y - ellipse.a, 2 * ellipse.a, 2 * ellipse.a}, distanceAt,
              [&](cv::Point2f /*pixel*/) { return colour; });
    }
    return simulateCamera(canvas, shape.channels, 4, random);
}

Image drawBubbles(Shape shape, std::span<const Circle> circles, float coreFraction, int seed)
{
    const cv::Vec3f light(205, 200, 180);
    cv::Mat3f canvas(shape.height, shape.width, light);
    for (const auto& [fraction, colour] : {std::pair(1.0F, light * 0.2F), std::pair(coreFraction, light * 0.95F)}) {
        for (const Circle& circle : circles) {
            const float radius = fraction * circle.radius;
            paint(
                canvas, {circle.x - radius, circle.y - radius, 2 * radius, 2 * radius},
                [&](cv::Point2f pixel) { return std::hypot(pixel.x - circle.x, pixel.y - circle.y) - radius; },
                [fill = colour](cv::Point2f /*pixel*/) { return fill; });
        }
    }
    cv::RNG random(seed);
    return simulateCamera(canvas, shape.channels, 3, random);
}

std::vector<Circle> packCircles(Shape shape, float radius, float spacing, int seed)
{
    constexpr double jitter = 0.4;
    cv::RNG random(seed);
    const double rowHeight = spacing * std::numbers::sqrt3 / 2;
    std::vector<Circle> circles;
    for (int row = 0; 2 * spacing + row * rowHeight < shape.height; ++row) {
        for (int column = 0; (column + 2.5) * spacing < shape.width; ++column)
            circles.push_back({static_cast<float>((column + 1 + row % 2 / 2.0) * spacing + random.gaussian(jitter)),
                               static_cast<float>(spacing + row * rowHeight + random.gaussian(jitter)), radius, 1});
    }
    return circles;
}

std::vector<Segment> scatterSegments(Shape shape, int count, int seed)
{
    cv::RNG random(seed);
    const auto within = [&](int side) { return random.uniform(8.0F, static_cast<float>(side) - 9); };
    std::vector<Segment> segments;
    while (std::ssize(segments) < count) {
        const Segment segment{within(shape.width), within(shape.height), within(shape.width), within(shape.height), 1};
        if (4 * std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1) >= static_cast<float>(shape.width))
            segments.push_back(segment);
    }
    return segments;
}

Image drawFibres(Shape shape, std::span<const Segment> segments, int seed)
{
    cv::RNG random(seed);
    cv::Mat3f canvas = litBackground(shape);
    for (const Segment& segment : segments) {
        const cv::Point2f start(segment.x1, segment.y1);
        const cv::Point2f run = cv::Point2f(segment.x2, segment.y2) - start;
        const auto distanceAt = [&](cv::Point2f pixel) {
            const float along = std::clamp(run.dot(pixel - start) / run.dot(run), 0.0F, 1.0F);
            return static_cast<float>(cv::norm(pixel - start - along * run)) - 1.25F;
        };
        const cv::Vec3f colour = cv::Vec3f(205, 225, 235) * random.uniform(0.75F, 1.0F);
        paint(canvas, {start, start + run}, distanceAt, [&](cv::Point2f /*pixel*/) { return colour; });
    }
    return simulateCamera(canvas, shape.channels, 5, random);
}

Image drawSpottedSpecimen(Shape shape, Point centre, int seed)
{
    const Ellipse body = Ellipse::withAxes(centre, 0.175 * shape.width, 0.35 * shape.height, 0, 1);
    cv::RNG random(seed);
    cv::Mat1f spots(shape.height, shape.width, 0.0F);
    for (std::size_t i = 0; i < shape.pixels() / 100; ++i)
        spots(random.uniform(0, shape.height), random.uniform(0, shape.width)) = 800;
    cv::GaussianBlur(spots, spots, {}, 2);
    cv::Mat3f canvas(spots.size(), backgroundColour);
    const auto distanceAt = [&](cv::Point2f pixel) {
        const auto [along, across] = body.normalised({pixel.x, pixel.y});
        return (std::hypot(along, across) - 1) * body.b;
    };
    paint(canvas, cv::Rect({}, canvas.size()), distanceAt,
          [&](cv::Point2f pixel) { return cv::Vec3f::all(90 + spots(cv::Point(pixel))); });
    return simulateCamera(canvas, shape.channels, 2, random);
}

Image drawDeadLeaves(Shape shape, int seed)
{
    cv::RNG random(seed);
    cv::Mat3f canvas = litBackground(shape);
    constexpr int pixelsPerLeaf = 150;
    for (std::size_t i = 0; i < shape.pixels() / pixelsPerLeaf; ++i) {
        // Sizes follow an inverse-cube distribution, which is scale-invariant.
        const float size = 7 / std::sqrt(random.uniform(0.003F, 1.0F));
        const cv::Point2f centre = cv::Point{random.uniform(0, shape.width), random.uniform(0, shape.height)};
        const float angle = random.uniform(0.0F, 3.14F);
        const cv::Point2f axis(std::cos(angle), std::sin(angle));
        const float breadth = size * random.uniform(0.4F, 0.9F);
        const float rounding = breadth * random.uniform(0.2F, 1.0F);
        const float warmth = random.uniform(-25.0F, 35.0F);
        const cv::Vec3f colour = cv::Vec3f(190 + warmth, 185, 175 - warmth) * random.uniform(0.15F, 1.1F);
        const auto distanceAt = [&](cv::Point2f pixel) {
            const float along = std::abs(axis.dot(pixel - centre)) - size + rounding;
            const float across = std::abs(static_cast<float>(axis.cross(pixel - centre))) - breadth + rounding;
            return std::hypot(std::max(along, 0.0F), std::max(across, 0.0F)) - rounding;
        };
        const cv::Point2f reach = cv::Point2f(1.4F, 1.4F) * size;
        paint(canvas, {centre - reach, centre + reach}, distanceAt, [&](cv::Point2f /*pixel*/) { return colour; });
    }
    return simulateCamera(canvas, shape.channels, 2, random);
}

Homography Viewpoint::homography(Size image) const
{
    const double c = zoom * std::cos(rotation * degree);
    const double s = zoom * std::sin(rotation * degree);
    return {c / squeeze,
            -s / squeeze,
            (image.width - 1) / 2.0 - (c * x - s * y) / squeeze,
            s,
            c,
            (image.height - 1) / 2.0 - (s * x + c * y),
            0,
            0,
            1};
}

Image renderView(const Image& scene, Size size, const Viewpoint& viewpoint)
{
    // Supersample by two, so that minified areas are averaged.
    const cv::Matx33d twice(2, 0, 0.5, 0, 2, 0.5, 0, 0, 1);
    cv::Mat view;
    cv::warpPerspective(asMat(scene), view, twice * cv::Matx33d(viewpoint.homography(size).data()),
                        {2 * size.width, 2 * size.height}, cv::INTER_CUBIC, cv::BORDER_CONSTANT,
                        cv::mean(asMat(scene)));
    cv::resize(view, view, {size.width, size.height}, 0, 0, cv::INTER_AREA);
    return fromMat(view);
}

Image drawEmbryoSlice(Shape shape, double depth, int seed)
{
    // The golden angle spreads the nuclei evenly over an ellipsoid. They are the same in every slice.
    constexpr int count = 170;
    cv::RNG layout;
    cv::Mat3f canvas(shape.height, shape.width, cv::Vec3f::all(150));
    for (int i = 0; i < count; ++i) {
        const double along = 1 - (2.0 * i + 1) / count;
        const double angle = 2 * std::numbers::pi * i / std::numbers::phi;
        const double girth = 0.38 * shape.height * std::sqrt(1 - along * along) * layout.uniform(0.92, 1.04);
        const cv::Point2f centre =
            cv::Point2d(shape.width * (0.5 + 0.42 * along), 0.5 * shape.height + girth * std::cos(angle));
        const float radius = 0.034F * static_cast<float>(shape.height) * layout.uniform(0.75F, 1.15F);
        const auto glow = static_cast<float>(layout.uniform(1100.0, 1700.0) * (1.5 + 0.7 * along));
        const auto off = static_cast<float>(girth * std::sin(angle) - depth);
        const auto distanceAt = [&](cv::Point2f pixel) {
            return std::hypot(pixel.x - centre.x, pixel.y - centre.y, off) - radius;
        };
        paint(canvas, {centre.x - radius, centre.y - radius, 2 * radius, 2 * radius}, distanceAt,
              [&](cv::Point2f pixel) { return cv::Vec3f::all(glow * (0.55F - 0.45F * distanceAt(pixel) / radius)); });
    }
    cv::RNG random(seed);
    return simulateCamera(canvas, 1, 45, random, SampleType::UInt16);
}

} // namespace ocellus::samples
