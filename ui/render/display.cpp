#include "ui/render/display.h"

#include <opencv2/core/utility.hpp>
#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numeric>

namespace ocellus::render {
namespace {

using Palette = std::array<QRgb, 256>;

/// Of all channels, or of one.
std::vector<float> sampleOf(const Image& image, std::optional<int> channel = {})
{
    const std::size_t stride = channel ? image.shape().channels : 1;
    // The step is prime (or 1) to avoid aliasing with the channel count or the width.
    constexpr std::size_t enough = 1 << 15;
    std::size_t step = 1;
    for (const std::size_t prime : {7, 31, 61, 127, 251, 509, 2039, 8191})
        step = image.shape().samples() / stride / prime >= enough ? prime : step;
    std::vector<float> sample;
    sample.reserve(image.shape().samples() / stride / step + 1);
    image.visit([&](auto values) {
        for (std::size_t i = channel.value_or(0); i < values.size(); i += step * stride)
            sample.push_back(static_cast<float>(values[i]));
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
    if (std::is_same_v<Sample, std::uint8_t> && range == DisplayRange{0, 255}) {
        std::copy_n(reinterpret_cast<const std::uint8_t*>(values.data()), values.size(), levels);
        return;
    }
    const float gain = 255 / (range.white - range.black);
    for (std::size_t i = 0; i < values.size(); ++i) {
        // With this argument order, NaN becomes 0.
        const float level = (static_cast<float>(values[i]) - range.black) * gain + 0.5F;
        levels[i] = static_cast<std::uint8_t>(std::min(255.0F, std::max(0.0F, level)));
    }
}

template <typename Sample>
Sample meanOf(Sample a, Sample b, Sample c, Sample d)
{
    if constexpr (std::is_integral_v<Sample>) {
        return static_cast<Sample>((std::conditional_t<(sizeof(Sample) > 2), std::int64_t, int>{a} + b + c + d + 2) /
                                   4);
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

/// Adds up the channels' colours, as Fiji's composite does.
void renderComposite(const Image& image, std::span<const ChannelMapping> channels, const Box& part, QRgb* canvas)
{
    const Shape shape = image.shape();
    std::vector<float> values(part.width());
    std::vector<std::uint8_t> levels(part.width());
    std::vector<std::array<std::uint32_t, 3>> sums(part.width());
    for (int y = part.top; y < part.bottom; ++y) {
        const std::size_t first = static_cast<std::size_t>(y) * shape.width + part.left;
        std::ranges::fill(sums, std::array<std::uint32_t, 3>{});
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            if (!channels[channel].isShown)
                continue;
            image.visit([&](auto samples) {
                for (std::size_t x = 0; x < values.size(); ++x)
                    values[x] = static_cast<float>(samples[(first + x) * shape.channels + channel]);
            });
            toLevels<float>(values, channels[channel].range, levels.data());
            const QRgb colour = channels[channel].colour;
            for (std::size_t x = 0; x < sums.size(); ++x)
                sums[x] = {sums[x][0] + levels[x] * qRed(colour), sums[x][1] + levels[x] * qGreen(colour),
                           sums[x][2] + levels[x] * qBlue(colour)};
        }
        const auto level = [](std::uint32_t sum) { return static_cast<int>(std::min(sum / 255, 255U)); };
        std::ranges::transform(sums, canvas + first,
                               [&](const auto& sum) { return qRgb(level(sum[0]), level(sum[1]), level(sum[2])); });
    }
}

void addChannelStats(IntensityStats& stats, const Image& image, std::span<const Channel> described)
{
    // Green and magenta come first, since most people with a colour deficiency can tell them apart.
    constexpr std::array<std::uint32_t, 7> colours{0x00FF00, 0xFF00FF, 0x0060FF, 0xFFFF00,
                                                   0x00FFFF, 0xFF0000, 0xFFFFFF};
    for (int index = 0; index < image.shape().channels; ++index) {
        const std::vector<float> sample = sampleOf(image, index);
        DisplayRange stretched = sample.empty() ? DisplayRange() : rangeWithoutOutliers(sample);
        if (stretched.black >= stretched.white)
            stretched.white = stretched.black + std::max(1.0F, std::abs(stretched.black));
        const Channel channel = index < std::ssize(described) ? described[index] : Channel();
        // The file's range no longer suits a channel that a filter has moved far from it.
        const DisplayRange stated = channel.range.value_or(stretched);
        const float width = stated.white - stated.black;
        const bool suits = stretched.white > stated.black + width / 8 && stretched.white < stated.black + 4 * width;
        stats.stretchedChannels.push_back(stretched);
        stats.channels.push_back(
            {channel.name, channel.colour.value_or(0) != 0 ? *channel.colour : colours.at(index % colours.size()),
             suits ? stated : stretched, index < std::ssize(colours)});
    }
}

void renderPart(const Image& image, const DisplayMapping& displayMapping, const Box& part, QRgb* canvas)
{
    if (image.shape().channels > 1 && std::ssize(displayMapping.channels) == image.shape().channels) {
        renderComposite(image, displayMapping.channels, part, canvas);
        return;
    }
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
        if (shape.channels == 3 && displayMapping.colours == ColourMap::Grey) {
            static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN);
            cv::cvtColor(cv::Mat(1, part.width(), CV_8UC3, levels.data()),
                         cv::Mat(1, part.width(), CV_8UC4, row.data()), cv::COLOR_RGB2BGRA);
            continue;
        }
        // A mapping that was made for another image may meet any number of channels.
        const int last = std::min(shape.channels - 1, 2);
        const std::uint8_t* rgb = levels.data();
        for (QRgb& pixel : row) {
            pixel = keepsHues ? qRgb(rgb[0], rgb[1], rgb[last]) ^ flip : palette[(rgb[0] + rgb[1] + rgb[last]) / 3];
            rgb += shape.channels;
        }
    }
}

} // namespace

IntensityStats IntensityStats::of(const Image& image, const Frame& source)
{
    IntensityStats stats{sampleOf(image)};
    const SampleType sourceType = source.image.type();
    const std::span<const Channel> described =
        source.series ? std::span(source.series->channels) : std::span<const Channel>();
    if (image.shape().channels > 1 && (image.shape().channels != 3 || !described.empty()))
        addChannelStats(stats, image, described);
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
    static const ChannelStyle unset;
    std::vector<ChannelMapping> channels = stats.channels;
    for (int index = 0; index < std::ssize(channels); ++index) {
        ChannelMapping& channel = channels[index];
        const auto given = appearance.channels.find(index);
        const ChannelStyle& style = given == appearance.channels.end() ? unset : given->second;
        const DisplayRange range =
            appearance.contrast == Contrast::Stretched ? stats.stretchedChannels[index] : channel.range;
        channel = {channel.name, style.colour.value_or(channel.colour), style.range.value_or(range),
                   style.isShown.value_or(channel.isShown)};
    }
    return {std::array{stats.naturalRange, stats.stretchedRange, appearance.range}.at(
                static_cast<std::size_t>(appearance.contrast)),
            appearance.colours == ColourMap::Automatic ? usual : appearance.colours, channels};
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

void render(const Image& image, const DisplayMapping& displayMapping, const Box& part, QImage& canvas)
{
    renderPart(image, displayMapping, part, reinterpret_cast<QRgb*>(canvas.bits()));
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
