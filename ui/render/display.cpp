#include "ui/render/display.h"

#include <opencv2/core/utility.hpp>
#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numeric>

namespace ocellus::render {
namespace {

using Palette = std::array<QRgb, 256>;

std::vector<float> sampleOf(const Image& image)
{
    // The step is prime (or 1) to avoid aliasing with the channel count or the width.
    constexpr std::size_t enough = 1 << 15;
    std::size_t step = 1;
    for (const std::size_t prime : {7, 31, 61, 127, 251, 509, 2039, 8191})
        step = image.shape().samples() / prime >= enough ? prime : step;
    std::vector<float> sample;
    sample.reserve(image.shape().samples() / step + 1);
    image.visit([&](auto values) {
        for (std::size_t i = 0; i < values.size(); i += step)
            sample.push_back(values[i]);
    });
    std::erase_if(sample, [](float value) { return !std::isfinite(value); });
    return sample;
}

/// The range without outliers such as hot pixels.
DisplayRange rangeWithoutOutliers(std::span<const float> values)
{
    constexpr double outliers = 0.001;
    std::vector<float> tail(1 + std::lround(outliers * static_cast<double>(values.size() - 1)));
    DisplayRange range;
    range.black = *std::prev(std::ranges::partial_sort_copy(values, tail).out);
    range.white = *std::prev(std::ranges::partial_sort_copy(values, tail, std::greater()).out);
    if (range.black < range.white)
        return range;
    const auto [min, max] = std::ranges::minmax(values);
    return {min, max};
}

template <typename ColourAt>
Palette paletteFrom(ColourAt colourAt)
{
    Palette palette{};
    for (int level = 0; level < std::ssize(palette); ++level)
        palette.at(level) = colourAt(level);
    return palette;
}

Palette paletteFromOpenCv(cv::ColormapTypes map)
{
    cv::Mat1b ramp(1, std::tuple_size_v<Palette>);
    std::iota(ramp.begin(), ramp.end(), 0);
    cv::Mat3b bgr;
    cv::applyColorMap(ramp, bgr, map);
    return paletteFrom([&bgr](int level) { return qRgb(bgr(level)[2], bgr(level)[1], bgr(level)[0]); });
}

/// Blue below zero and orange above. The middle is dark, so that detections still stand out.
QRgb divergingColour(int level)
{
    constexpr std::array<QRgb, 5> stops{0xCFE9FF, 0x2F7FD0, 0x16181C, 0xD0601F, 0xFFE6BF};
    const double along = level / 256.0 * (stops.size() - 1);
    const auto stop = static_cast<std::size_t>(along);
    const auto mixed = [&](int (*part)(QRgb)) {
        return qRound(std::lerp(part(stops.at(stop)), part(stops.at(stop + 1)), along - std::floor(along)));
    };
    return qRgb(mixed(qRed), mixed(qGreen), mixed(qBlue));
}

template <typename Sample>
void toLevels(std::span<const Sample> values, DisplayRange range, std::uint8_t* levels)
{
    const float gain = 255 / (range.white - range.black);
    for (std::size_t i = 0; i < values.size(); ++i) {
        // With this argument order, NaN becomes 0.
        const float level = (values[i] - range.black) * gain + 0.5F;
        levels[i] = static_cast<std::uint8_t>(std::min(255.0F, std::max(0.0F, level)));
    }
}

template <typename Sample>
Sample meanOf(Sample a, Sample b, Sample c, Sample d)
{
    if constexpr (std::is_integral_v<Sample>) {
        return static_cast<Sample>((a + b + c + d + 2) / 4);
    } else {
        const Sample mean = (a + b + c + d) / 4;
        return std::isnan(mean) ? std::fmax(std::fmax(a, b), std::fmax(c, d)) : mean;
    }
}

Image halved(const Image& image)
{
    const Shape from = image.shape();
    const Shape to{ceilDiv(from.width, 2), ceilDiv(from.height, 2), from.channels};
    Image half(to, image.type());
    image.visit([&]<typename Sample>(std::span<const Sample> samples) {
        const auto rowAt = [&](std::size_t y) {
            return &samples[std::min<std::size_t>(y, from.height - 1) * from.width * from.channels];
        };
        cv::parallel_for_(
            {0, to.height},
            [&](const cv::Range& rows) {
                Sample* next = &half.samples<Sample>()[static_cast<std::size_t>(rows.start) * to.width * to.channels];
                for (int y = rows.start; y < rows.end; ++y) {
                    const Sample* upper = rowAt(2 * y);
                    const Sample* lower = rowAt(2 * y + 1);
                    for (int x = 0; x < to.width; ++x) {
                        const int left = 2 * x * to.channels;
                        const int right = std::min(2 * x + 1, from.width - 1) * to.channels;
                        for (int c = 0; c < to.channels; ++c)
                            *next++ = meanOf(upper[left + c], upper[right + c], lower[left + c], lower[right + c]);
                    }
                }
            },
            ceilDiv(to.height, 64));
    });
    return half;
}

void renderPart(const Image& image, const DisplayMapping& displayMapping, const Box& part, QRgb* canvas)
{
    const Palette& palette = paletteOf(displayMapping.colours);
    const Shape shape = image.shape();
    const bool keepsHues = displayMapping.colours == ColourMap::Grey || displayMapping.colours == ColourMap::Inverted;
    const QRgb flip = displayMapping.colours == ColourMap::Inverted ? RGB_MASK : 0;
    std::vector<std::uint8_t> levels(part.width() * shape.channels);
    for (int y = part.top; y < part.bottom; ++y) {
        const std::size_t first = (static_cast<std::size_t>(y) * shape.width + part.left) * shape.channels;
        image.visit([&](auto samples) {
            toLevels(samples.subspan(first, levels.size()), displayMapping.range, levels.data());
        });
        const std::span row(canvas + first / shape.channels, part.width());
        if (shape.channels == 1) {
            std::ranges::transform(levels, row.begin(), [&palette](std::uint8_t level) { return palette[level]; });
            continue;
        }
        const std::uint8_t* rgb = levels.data();
        for (QRgb& pixel : row) {
            pixel = keepsHues ? qRgb(rgb[0], rgb[1], rgb[2]) ^ flip : palette[(rgb[0] + rgb[1] + rgb[2]) / 3];
            rgb += 3;
        }
    }
}

} // namespace

IntensityStats IntensityStats::of(const Image& image, SampleType sourceType)
{
    IntensityStats stats{sampleOf(image)};
    if (stats.sample.empty())
        return stats;

    // Rare values, such as the overshoot at a sharpened edge, must not decide the range.
    const auto isCommon = [&stats](auto condition) {
        return 10 * std::ranges::count_if(stats.sample, condition) > std::ssize(stats.sample);
    };
    const auto [black, white] = rangeWithoutOutliers(stats.sample);
    if (white > 0 && -black > white / 3 && isCommon([](float value) { return value < 0; })) {
        stats.naturalRange = stats.stretchedRange = {-std::max(-black, white), std::max(-black, white)};
        stats.isSigned = image.shape().channels == 1;
        return stats;
    }
    stats.stretchedRange = black < white ? DisplayRange{black, white} : DisplayRange{black - 1, black + 1};
    const bool isStill8Bit =
        sourceType == SampleType::UInt8 && white > 0 && !isCommon([](float value) { return value >= 256; });
    if (!isStill8Bit && image.type() != SampleType::UInt8)
        stats.naturalRange = stats.stretchedRange;
    return stats;
}

DisplayMapping DisplayMapping::of(const IntensityStats& stats, const Appearance& appearance)
{
    const ColourMap usual = stats.isSigned ? ColourMap::Diverging : ColourMap::Grey;
    return {std::array{stats.naturalRange, stats.stretchedRange, appearance.range}.at(
                static_cast<std::size_t>(appearance.contrast)),
            appearance.colours == ColourMap::Automatic ? usual : appearance.colours};
}

const Palette& paletteOf(ColourMap map)
{
    static const Palette grey = paletteFrom([](int level) { return qRgb(level, level, level); });
    static const std::array<Palette, colourMapNames.size()> all{
        grey,
        grey,
        paletteFrom([](int level) { return grey.at(255 - level); }),
        paletteFromOpenCv(cv::COLORMAP_VIRIDIS),
        paletteFromOpenCv(cv::COLORMAP_INFERNO),
        paletteFrom(divergingColour)};
    return all.at(static_cast<std::size_t>(map));
}

void render(const Image& image, const DisplayMapping& displayMapping, std::span<const Box> parts, QImage& canvas)
{
    auto* pixels = reinterpret_cast<QRgb*>(canvas.bits());
    cv::parallel_for_({0, static_cast<int>(parts.size())}, [&](const cv::Range& range) {
        for (const Box& part : parts.subspan(range.start, range.size()))
            renderPart(image, displayMapping, part, pixels);
    });
}

QImage render(const Image& image, const DisplayMapping& displayMapping)
{
    const auto [width, height] = image.shape().size();
    QImage shown(width, height, QImage::Format_RGB32);
    if (shown.isNull())
        throw std::bad_alloc();
    constexpr int bandHeight = 64;
    std::vector<Box> bands;
    for (int top = 0; top < height; top += bandHeight)
        bands.push_back({0, top, width, std::min(top + bandHeight, height)});
    render(image, displayMapping, bands, shown);
    return shown;
}

std::vector<Image> mipmapsOf(const Image& image)
{
    constexpr int smallEnough = 640;
    std::vector levels{image};
    while (std::max(levels.back().shape().width, levels.back().shape().height) > smallEnough)
        levels.push_back(halved(levels.back()));
    return levels;
}

} // namespace ocellus::render
