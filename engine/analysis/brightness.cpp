#include "engine/analysis/brightness.h"

#include <cmath>

namespace ocellus::analysis {
namespace {

/// The half-open range of integers in [0, size) that lie within `radius` of `middle`.
std::pair<int, int> clampedRange(double middle, double reach, int size)
{
    const auto clamped = [size](double position) { return static_cast<int>(std::clamp<double>(position, 0, size)); };
    return {clamped(std::ceil(middle - reach)), clamped(std::floor(middle + reach) + 1)};
}

} // namespace

std::optional<float> meanInside(const Image& image, const Circle& circle)
{
    const Shape shape = image.shape();
    return image.visit([&]<typename Sample>(std::span<const Sample> samples) {
        std::conditional_t<std::is_integral_v<Sample>, std::uint64_t, double> sum = 0;
        std::size_t count = 0;
        const auto [top, bottom] = clampedRange(circle.y, circle.radius, shape.height);
        for (int y = top; y < bottom; ++y) {
            const double down = y - double{circle.y};
            const double reach = std::sqrt(std::max(double{circle.radius} * circle.radius - down * down, 0.0));
            const auto [left, right] = clampedRange(circle.x, reach, shape.width);
            const std::size_t first = (static_cast<std::size_t>(y) * shape.width + left) * shape.channels;
            for (const Sample sample :
                 samples.subspan(first, static_cast<std::size_t>(right - left) * shape.channels)) {
                if (std::isfinite(sample)) {
                    sum += sample;
                    ++count;
                }
            }
        }
        return count > 0 ? std::optional(static_cast<float>(sum / static_cast<double>(count))) : std::nullopt;
    });
}

void measureBrightness(FrameResult& result)
{
    if (!result.detections.circles)
        return;
    std::vector<CircleAttributes>& attributes = result.measurements.circles;
    attributes.resize(result.detections.circles->size());
    for (std::size_t i = 0; i < attributes.size() && !result.frame.image.empty(); ++i) {
        if (!attributes[i].brightness)
            attributes[i].brightness = meanInside(result.frame.image, (*result.detections.circles)[i]);
    }
}

std::optional<double> brightnessAt(const Image& image, Point position, std::optional<int> channel)
{
    const Shape shape = image.shape();
    if (position.x < 0 || position.y < 0 || position.x > shape.width - 1.0 || position.y > shape.height - 1.0)
        return std::nullopt;
    const auto at = [&](int x, int y) {
        x = std::min(x, shape.width - 1);
        y = std::min(y, shape.height - 1);
        if (channel || shape.channels == 1)
            return double{image.at(x, y, channel.value_or(0))};
        return (double{image.at(x, y, 0)} + image.at(x, y, 1) + image.at(x, y, 2)) / 3;
    };
    const auto left = static_cast<int>(position.x);
    const auto top = static_cast<int>(position.y);
    const auto inRow = [&](int y) { return std::lerp(at(left, y), at(left + 1, y), double{position.x} - left); };
    const double value = std::lerp(inRow(top), inRow(top + 1), double{position.y} - top);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::vector<ProfilePoint> profileAlong(const Image& image, Point from, Point to)
{
    const int steps = std::max(static_cast<int>(std::lround(std::hypot(to.x - from.x, to.y - from.y))), 1);
    std::vector<ProfilePoint> profile;
    for (int step = 0; step <= steps; ++step) {
        const auto fraction = static_cast<float>(1.0 * step / steps);
        if (const auto value =
                brightnessAt(image, {std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)}))
            profile.push_back({1.0 * step / steps, *value});
    }
    return profile;
}

} // namespace ocellus::analysis
