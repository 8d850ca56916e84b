#include "engine/io/video/yuv.h"

#include "engine/base/task_queue.h"
#include "engine/platform/host_limits.h"

#include <opencv2/core.hpp>
#include <opencv2/core/hal/hal.hpp>

#include <algorithm>

namespace ocellus::io {
namespace {

std::uint8_t levelOf(float value)
{
    return static_cast<std::uint8_t>(static_cast<int>(std::min(std::max(value + 0.5F, 0.0F), 255.0F)));
}

/// Converts one row at a time. Its loops are simple, so that the compiler vectorises them.
class RowDecoder {
public:
    explicit RowDecoder(const YuvImage& yuv)
        : yuv_(yuv), width_(yuv.format.size.width), chromaSize_(yuv.format.sizeOf(1)), blended_(chromaSize_.width + 2),
          blue_(width_ + 1), red_(width_ + 1), levels_(3 * width_)
    {
    }

    void decode(int y, std::uint8_t* rgb)
    {
        const auto [black, gain, toRed, toBlue, redToGreen, blueToGreen] = yuv_.format.coding.gains();
        const std::uint8_t* luma = yuv_.row(0, y);
        const int width = width_;
        std::uint8_t* levels = levels_.data();
        std::array<const std::uint8_t*, 3> channels{levels, levels, levels};
        if (isGrey(y)) {
            cv::Mat1b(1, width, yuv_.row(0, y)).convertTo(cv::Mat1b(1, width, levels), CV_8U, gain, -black * gain);
        } else {
            interpolate(1, y, blue_.data());
            interpolate(2, y, red_.data());

            const float* blue = blue_.data();
            const float* red = red_.data();
            for (int x = 0; x < width; ++x) {
                const float grey = (static_cast<float>(luma[x]) - black) * gain;
                levels[x] = levelOf(grey + toRed * red[x]);
                levels[width + x] = levelOf(grey - redToGreen * red[x] - blueToGreen * blue[x]);
                levels[2 * width + x] = levelOf(grey + toBlue * blue[x]);
            }
            channels = {levels, levels + width, levels + width + width};
        }
        cv::hal::merge8u(channels.data(), rgb, width, 3);
    }

private:
    /// The nearest row of chroma, and the next nearest.
    std::array<const std::uint8_t*, 2> chromaRows(int plane, int y) const
    {
        const int near = y / yuv_.format.subsampling.height;
        const int far = yuv_.format.subsampling.height == 1 ? near : near + (y % 2 == 0 ? -1 : 1);
        return {yuv_.row(plane, near), yuv_.row(plane, std::clamp(far, 0, chromaSize_.height - 1))};
    }

    /// Most microscope videos are.
    bool isGrey(int y) const
    {
        std::uint8_t colour = 0;
        for (const int plane : {1, 2}) {
            const auto [near, far] = chromaRows(plane, y);
            for (int x = 0; x < chromaSize_.width; ++x)
                colour |= (near[x] ^ neutralChroma) | (far[x] ^ neutralChroma);
        }
        return colour == 0;
    }

    void interpolate(int plane, int y, float* chroma)
    {
        const auto [near, far] = chromaRows(plane, y);
        const std::ptrdiff_t count = chromaSize_.width;
        float* blended = yuv_.format.subsampling.width == 1 ? chroma : &blended_[1];
        for (std::ptrdiff_t x = 0; x < count; ++x)
            blended[x] = static_cast<float>(3 * near[x] + far[x] - 4 * neutralChroma) / 4;
        if (yuv_.format.subsampling.width == 1)
            return;
        blended[-1] = blended[0];
        blended[count] = blended[count - 1];
        for (std::ptrdiff_t x = 0; x < count; ++x) {
            chroma[2 * x] = 0.75F * blended[x] + 0.25F * blended[x - 1];
            chroma[2 * x + 1] = 0.75F * blended[x] + 0.25F * blended[x + 1];
        }
    }

    const YuvImage& yuv_;
    int width_;
    Size chromaSize_;
    std::vector<float> blended_, blue_, red_;
    std::vector<std::uint8_t> levels_;
};

/// The weights of red, green and blue in a chroma code, in fixed point. They fit 16 bits, which vectorises best.
struct ChromaWeights {
    static constexpr int bits = 15;
    std::int16_t red, green, blue;

    /// Green takes the rounding error, so that a grey gives the exact code.
    constexpr ChromaWeights(float ofRed, float ofBlue)
        : red(fixed(ofRed)), green(static_cast<std::int16_t>(-fixed(ofRed) - fixed(ofBlue))), blue(fixed(ofBlue))
    {
    }

    static constexpr std::int16_t fixed(float weight)
    {
        return static_cast<std::int16_t>(weight * (1 << bits) + (weight < 0 ? -0.5F : 0.5F));
    }

    /// The channels are the sums that halve() gives.
    std::uint8_t codeOf(std::int16_t r, std::int16_t g, std::int16_t b) const
    {
        constexpr int allBits = bits + 6;
        return static_cast<std::uint8_t>(
            (red * r + green * g + blue * b + ((2 * neutralChroma + 1) << (allBits - 1))) >> allBits);
    }
};

/// `planes` is a row's red, then its green, then its blue. The products keep 8 bits of fraction in 16-bit words, which
/// vectorises to one instruction for each.
void convertToLuma(const std::uint8_t* planes, std::ptrdiff_t width, std::uint8_t* luma)
{
    constexpr YuvCoding coding;
    constexpr float unit = studioLumaGain * (1 << 16);
    const auto product = [](std::uint8_t level, float weight) {
        const auto raised = static_cast<std::uint16_t>(level << 8);
        return static_cast<std::uint16_t>(std::uint32_t{raised} * static_cast<std::uint16_t>(weight * unit + 1) >> 16);
    };
    constexpr int offset = (studioBlack << 8) + 128;
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        const auto sum = static_cast<std::uint16_t>(product(planes[x], coding.red) +
                                                    product(planes[width + x], 1 - coding.red - coding.blue) +
                                                    product(planes[2 * width + x], coding.blue) + offset);
        luma[x] = static_cast<std::uint8_t>(sum >> 8);
    }
}

/// Weighs four rows, and four columns at every other one, by 1, 3, 3, 1. `scratch` is two longer than a row.
void halve(std::array<const std::uint8_t*, 4> rows, std::span<std::int16_t> scratch, std::int16_t* sums)
{
    const std::ptrdiff_t width = std::ssize(scratch) - 2;
    std::int16_t* columns = scratch.data();
    for (std::ptrdiff_t x = 0; x < width; ++x)
        columns[x + 1] = static_cast<std::int16_t>(rows[0][x] + 3 * (rows[1][x] + rows[2][x]) + rows[3][x]);
    columns[0] = columns[1];
    columns[width + 1] = columns[width];
    for (std::ptrdiff_t x = 0; x < width / 2; ++x)
        sums[x] = static_cast<std::int16_t>(columns[2 * x] + 3 * (columns[2 * x + 1] + columns[2 * x + 2]) +
                                            columns[2 * x + 3]);
}

} // namespace

Image rgbOf(const YuvImage& yuv, const Allocator& allocate)
{
    constexpr int rowsPerTask = 128;
    const auto [width, height] = yuv.format.size;
    Image image({width, height, 3}, SampleType::UInt8, allocate);
    const auto decode = [&, rowLength = std::size_t{3} * width](int top) {
        RowDecoder decoder(yuv);
        for (int y = top; y < std::min(top + rowsPerTask, yuv.format.size.height); ++y)
            decoder.decode(y, &image.samples<std::uint8_t>()[y * rowLength]);
    };
    // OpenCV's parallel_for_ would use one thread while any other thread is in it.
    TaskQueue threads(platform::coreCount());
    std::vector<std::future<void>> parts;
    for (int top = rowsPerTask; top < height; top += rowsPerTask)
        parts.push_back(threads.run([&decode, top] { decode(top); }));
    decode(0);
    std::ranges::for_each(parts, &std::future<void>::get);
    return image;
}

void convertToYuv(const Image& rgb, const YuvImage& yuv)
{
    constexpr YuvCoding coding;

    constexpr ChromaWeights toBlueness(-coding.red * studioChromaGain / (2 - 2 * coding.blue), studioChromaGain / 2);
    constexpr ChromaWeights toRedness(studioChromaGain / 2, -coding.blue * studioChromaGain / (2 - 2 * coding.red));
    const auto [rgbWidth, rgbHeight] = rgb.shape().size();
    const std::ptrdiff_t width = yuv.format.size.width;
    const std::ptrdiff_t half = width / 2;
    std::array<std::vector<std::uint8_t>, 4> latest; // Rows, oldest first: all their red, green and then blue
    latest.fill(std::vector<std::uint8_t>(3 * width));
    std::vector<std::int16_t> sums(3 * half);
    std::vector<std::int16_t> scratch(width + 2);
    for (int y = -1; y <= yuv.format.size.height; ++y) {
        std::ranges::rotate(latest, latest.begin() + 1);
        std::uint8_t* row = latest.back().data();
        std::array channels{row, row + width, row + 2 * width};
        cv::hal::split8u(&rgb.samples<std::uint8_t>()[std::size_t{3} * rgbWidth * std::clamp(y, 0, rgbHeight - 1)],
                         channels.data(), rgbWidth, 3);
        for (std::uint8_t* channel : channels)
            channel[width - 1] = channel[rgbWidth - 1];
        if (y >= 0 && y < yuv.format.size.height) {
            convertToLuma(row, width, yuv.row(0, y));
        }
        if (y < 2 || y % 2 != 0)
            continue;

        std::int16_t* red = sums.data();
        for (std::ptrdiff_t channel = 0; channel < 3; ++channel) {
            const auto at = [&](std::size_t age) { return &latest.at(age)[channel * width]; };
            halve({at(0), at(1), at(2), at(3)}, scratch, red + channel * half);
        }
        std::uint8_t* blueness = yuv.row(1, y / 2 - 1);
        std::uint8_t* redness = yuv.row(2, y / 2 - 1);
        for (std::ptrdiff_t x = 0; x < half; ++x) {
            blueness[x] = toBlueness.codeOf(red[x], red[half + x], red[width + x]);
            redness[x] = toRedness.codeOf(red[x], red[half + x], red[width + x]);
        }
    }
}

} // namespace ocellus::io
