#include "engine/analysis/brightness.h"

#include "engine/analysis/mask_measures.h"

#include <cmath>

namespace ocellus::analysis {
namespace {

/// The half-open range of integers in [0, size) from `from` to `to`, inclusive.
std::pair<int, int> clampedRange(double from, double to, int size)
{
    const auto clamped = [size](double position) { return static_cast<int>(std::clamp<double>(position, 0, size)); };
    return {clamped(std::ceil(from)), clamped(std::floor(to) + 1)};
}

/// Calls `visit(y, left, right)` for each interval in which a row of pixel centres crosses the shape.
void forEachChord(const Ellipse& ellipse, int height, auto visit)
{
    // Sheared along x, the ellipse has axes along x and y.
    const double cosine = std::cos(ellipse.angle * degree);
    const double sine = std::sin(ellipse.angle * degree);
    const double a = ellipse.a;
    const double b = ellipse.b;
    const double halfHeight = std::hypot(a * sine, b * cosine);
    const double shear = (a * a - b * b) * sine * cosine / (halfHeight * halfHeight);
    const auto [top, bottom] = clampedRange(ellipse.y - halfHeight, ellipse.y + halfHeight, height);
    for (int y = top; y < bottom; ++y) {
        const double down = y - double{ellipse.y};
        const double half =
            a * b / (halfHeight * halfHeight) * std::sqrt(std::max(halfHeight * halfHeight - down * down, 0.0));
        visit(y, ellipse.x + shear * down - half, ellipse.x + shear * down + half);
    }
}

void forEachChord(const Polygon& polygon, int height, auto visit)
{
    const auto [highest, lowest] = std::ranges::minmax(polygon.vertices, {}, &Point::y);
    const auto [top, bottom] = clampedRange(highest.y, lowest.y, height);
    for (int y = top; y < bottom; ++y) {
        std::vector<double> crossings;
        Point from = polygon.vertices.back();
        for (const Point to : polygon.vertices) {
            if ((double{from.y} > y) != (double{to.y} > y))
                crossings.push_back(from.x + (to.x - from.x) * (y - double{from.y}) / (to.y - from.y));
            from = to;
        }
        std::ranges::sort(crossings);
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
            visit(y, crossings[i], crossings[i + 1]);
    }
}

struct Sum {
    double total = 0;
    std::size_t count = 0;

    float mean() const { return count > 0 ? static_cast<float>(total / static_cast<double>(count)) : NAN; }
};

/// Video is the common case, and one pass over its pixels takes half the time of three.
void addRgb(std::span<const std::uint8_t> samples, std::span<Sum> sums)
{
    std::array<std::uint32_t, 3> totals{};
    for (std::size_t i = 0; i < samples.size(); i += 3)
        totals = {totals[0] + samples[i], totals[1] + samples[i + 1], totals[2] + samples[i + 2]};
    for (std::size_t channel = 0; channel < totals.size(); ++channel)
        sums[channel] = {sums[channel].total + totals[channel], sums[channel].count + samples.size() / 3};
}

/// For each channel, the sum of the finite samples inside the shape.
std::vector<Sum> sumsInside(const Image& image, const auto& outline)
{
    const Shape shape = image.shape();
    std::vector<Sum> sums(shape.channels);
    image.visit([&]<typename Sample>(std::span<const Sample> samples) {
        forEachChord(outline, shape.height, [&](int y, double from, double to) {
            const auto [left, right] = clampedRange(from, to, shape.width);
            const Sample* row = &samples[static_cast<std::size_t>(y) * shape.width * shape.channels];
            if constexpr (std::is_same_v<Sample, std::uint8_t>) {
                if (shape.channels == 3) {
                    addRgb({row + std::ptrdiff_t{3} * left, row + std::ptrdiff_t{3} * std::max(left, right)}, sums);
                    return;
                }
            }
            for (int channel = 0; channel < shape.channels; ++channel) {
                std::conditional_t<std::is_integral_v<Sample>, std::int64_t, double> total = 0;
                std::size_t count = 0;
                for (std::ptrdiff_t x = left; x < right; ++x) {
                    if (const Sample sample = row[x * shape.channels + channel]; std::isfinite(sample)) {
                        total += sample;
                        ++count;
                    }
                }
                sums[channel] = {sums[channel].total + static_cast<double>(total), sums[channel].count + count};
            }
        });
    });
    return sums;
}

} // namespace

void measureIntensity(Table& table, const Image& image, double pixelAspect)
{
    const std::span<float> brightness = table.edit(fields::brightness);
    std::vector<std::span<float>> channelMeans;
    for (int channel = 0; channel < image.shape().channels && image.shape().channels > 1; ++channel)
        channelMeans.push_back(table.edit(fields::channelMean(channel)));

    const auto measure = [&](const auto& shapes) {
        for (std::size_t row = 0; row < shapes.size() && !image.empty(); ++row) {
            if (!std::isnan(brightness[row]))
                continue;
            const std::vector<Sum> sums = sumsInside(image, shapes[row]);
            Sum all;
            for (const Sum& sum : sums)
                all = {all.total + sum.total, all.count + sum.count};
            brightness[row] = all.mean();
            for (std::size_t channel = 0; channel < channelMeans.size(); ++channel)
                channelMeans[channel][row] = sums[channel].mean();
        }
    };
    if (table.schema().isRound())
        measure(table.ellipses(pixelAspect));
    else
        measure(table.shapesAs<Polygon>());
}

void measureEditedParticles(Table& table, const Image& image)
{
    const int channels = image.shape().channels;
    for (std::size_t row = 0; row < table.size() && !image.empty() && table.find(Role::Manual); ++row) {
        if (table.number(Role::Manual, row) != 1)
            continue;
        for (int channel = 0; const Intensity& intensity : intensitiesIn(table.masks()[row], {&image, 1})) {
            const auto [mean, sd, min, max, sum] = intensity;
            const std::array values{mean, sd, min, max, sum};
            for (std::size_t i = 0; const Field& field : fields::intensities(channel++, channels))
                table.edit(field)[row] = values.at(i++);
        }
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
        double sum = 0;
        for (int each = 0; each < shape.channels; ++each)
            sum += image.at(x, y, each);
        return sum / shape.channels;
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
