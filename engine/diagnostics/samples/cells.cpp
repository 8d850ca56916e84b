#include "engine/diagnostics/samples/cells.h"

#include "engine/data/opencv_view.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::samples {
namespace {

/// Smooth noise with a mean of 0 and a standard deviation of 1.
cv::Mat1f mottling(cv::Size size, double sigma, cv::RNG& random)
{
    cv::Mat1f noise(size);
    random.fill(noise, cv::RNG::NORMAL, 0, 1);
    cv::GaussianBlur(noise, noise, {}, sigma);
    return noise * (2 * std::sqrt(std::numbers::pi) * sigma);
}

cv::Mat1f unevenGlow(Shape shape)
{
    cv::Mat1f glow(shape.height, shape.width);
    glow.forEach([&](float& value, const int* at) {
        value = static_cast<float>(26 -
                                   20 * std::hypot(1.0 * at[1] / shape.width - 0.4, 1.0 * at[0] / shape.height - 0.45));
    });
    return glow;
}

/// Calls `visit(pixel, offset)` for the pixels up to `reach` from the centre, along each axis.
template <typename Visit>
void forPixelsAround(cv::Mat1f& canvas, cv::Point2f centre, float reach, Visit visit)
{
    const cv::Point corner(cvCeil(reach), cvCeil(reach));
    const cv::Rect area = cv::Rect(cv::Point(centre) - corner, cv::Point(centre) + corner + cv::Point(1, 1)) &
                          cv::Rect({}, canvas.size());
    for (int y = area.y; y < area.br().y; ++y) {
        for (int x = area.x; x < area.br().x; ++x)
            visit(canvas(y, x), cv::Point2f(cv::Point(x, y)) - centre);
    }
}

void addSpot(cv::Mat1f& canvas, const Circle& spot, float height)
{
    forPixelsAround(canvas, {spot.x, spot.y}, 3 * spot.radius, [&](float& value, cv::Point2f offset) {
        value += height * std::exp(-offset.dot(offset) / (spot.radius * spot.radius));
    });
}

/// Adds shot noise, which grows with the brightness.
Image photographed(const cv::Mat& light, cv::RNG& random)
{
    cv::Mat grain(light.size(), light.type());
    random.fill(grain, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(0.45));
    cv::Mat sigmas;
    cv::sqrt(cv::abs(light), sigmas);
    return fromMat(light + grain.mul(sigmas)).as(SampleType::UInt8);
}

/// From the centre to the outline, in the direction of `offset`.
float reachOf(const Ellipse& cell, cv::Point2f offset)
{
    const double turn = std::atan2(offset.y, offset.x) - cell.angle * degree;
    return static_cast<float>(cell.a * cell.b / std::hypot(cell.b * std::cos(turn), cell.a * std::sin(turn)));
}

} // namespace

std::vector<Ellipse> scatterCells(Shape shape, int count, int seed, float radius)
{
    constexpr int triesPerCell = 400;
    cv::RNG random(seed);
    std::vector<Ellipse> cells;
    for (int tried = 0; std::ssize(cells) < count && tried < count * triesPerCell; ++tried) {
        const float size = radius * random.uniform(0.8F, 1.25F);
        const float stretch = random.uniform(1.02F, 1.25F);
        const float margin = size * stretch + 4;
        Ellipse cell{random.uniform(0.0F, static_cast<float>(shape.width)),
                     random.uniform(0.0F, static_cast<float>(shape.height)),
                     size * stretch,
                     size / stretch,
                     random.uniform(0.0F, 180.0F),
                     1};
        const auto touching = [&cell](const Ellipse& other, cv::Point2f offset) {
            return reachOf(cell, offset) + reachOf(other, offset);
        };
        if (cells.size() % 3 == 2) {
            const cv::Point2f offset(cell.x - cells.back().x, cell.y - cells.back().y);
            const cv::Point2f moved = offset * (0.98F * touching(cells.back(), offset) / cv::norm(offset));
            std::tie(cell.x, cell.y) = std::pair(cells.back().x + moved.x, cells.back().y + moved.y);
        }
        const auto isClearOf = [&](const Ellipse& other) {
            const cv::Point2f offset(cell.x - other.x, cell.y - other.y);
            return cv::norm(offset) > 0.97F * touching(other, offset);
        };
        const cv::Rect2f inside(margin, margin, static_cast<float>(shape.width) - 2 * margin,
                                static_cast<float>(shape.height) - 2 * margin);
        if (inside.contains({cell.x, cell.y}) && std::ranges::all_of(cells, isClearOf))
            cells.push_back(cell);
    }
    return cells;
}

Image drawCells(Shape shape, std::span<const Ellipse> cells, int seed)
{
    cv::RNG random(seed);
    cv::Mat1f nuclei = cv::Mat1f::zeros(shape.height, shape.width);
    cv::Mat1f foci = nuclei.clone();
    for (const Ellipse& cell : cells) {
        const float brightness = random.uniform(70.0F, 180.0F);
        forPixelsAround(nuclei, {cell.x, cell.y}, cell.a + 1, [&](float& value, cv::Point2f offset) {
            const float reach = reachOf(cell, offset);
            const float depth = reach - static_cast<float>(cv::norm(offset));
            value = std::max(value, brightness * std::clamp(depth + 0.5F, 0.0F, 1.0F) *
                                        (0.8F + 0.2F * std::min(3 * depth / reach, 1.0F)));
        });
        const int count = random.uniform(0, 5);
        for (int i = 0; i < count; ++i) {
            const double turn = cell.angle + 2 * std::numbers::pi * i / count;
            addSpot(foci,
                    {static_cast<float>(cell.x + 0.55 * cell.b * std::cos(turn)),
                     static_cast<float>(cell.y + 0.55 * cell.b * std::sin(turn)), 2.5F, 1},
                    130);
        }
    }
    cv::GaussianBlur(nuclei.mul(1 + 0.06 * mottling(nuclei.size(), 1.5, random)), nuclei, {}, 1);
    const cv::Mat1f glow = unevenGlow(shape);
    cv::Mat light = nuclei + glow;
    if (shape.channels == 3)
        cv::merge(std::vector<cv::Mat>{glow / 2, foci + glow + nuclei / 8, nuclei + glow}, light);
    return photographed(light, random);
}

Image drawSpots(Shape shape, std::span<const Circle> spots, int seed)
{
    cv::Mat1f canvas = unevenGlow(shape);
    cv::RNG heights; // The same for every seed, so that a spot keeps its brightness from frame to frame.
    for (const Circle& spot : spots)
        addSpot(canvas, spot, heights.uniform(90.0F, 190.0F));
    cv::Mat light;
    cv::merge(std::vector<cv::Mat>(shape.channels, canvas), light);
    cv::RNG random(seed);
    return photographed(light, random);
}

std::vector<Circle> diffused(Shape shape, std::vector<Circle> spots, int frames, double diffusion, int seed)
{
    constexpr double margin = 6;
    cv::RNG random(seed);
    const auto move = [&](float& position, int side) {
        const double last = side - 1 - margin;
        position = static_cast<float>(
            last - std::abs(last - margin - std::abs(position + random.gaussian(std::sqrt(2 * diffusion)) - margin)));
    };
    for (int frame = 0; frame < frames; ++frame) {
        for (Circle& spot : spots) {
            move(spot.x, shape.width);
            move(spot.y, shape.height);
        }
    }
    return spots;
}

} // namespace ocellus::samples
