#include "engine/data/opencv_view.h"
#include "engine/io/image_writer.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <cmath>
#include <limits>

namespace ocellus::io {
namespace {

/// The range of an image's samples, ignoring NaN.
struct FloatRange {
    double min = 0;
    double max = 0;
    bool isInteger = true;

    explicit FloatRange(std::span<const float> samples)
    {
        // Independent lanes, so that the loop vectorises.
        constexpr std::size_t lanes = 8;
        std::array<float, lanes> lowest{};
        std::array<float, lanes> highest{};
        lowest.fill(std::numeric_limits<float>::infinity());
        highest.fill(-lowest[0]);
        const auto add = [&](std::size_t lane, float value) {
            lowest[lane] = value < lowest[lane] ? value : lowest[lane];
            highest[lane] = value > highest[lane] ? value : highest[lane];
        };
        isInteger = std::ranges::none_of(
            samples, [](float value) { return std::isfinite(value) && value != std::trunc(value); });
        for (; samples.size() >= lanes; samples = samples.subspan(lanes)) {
            for (std::size_t lane = 0; lane < lanes; ++lane)
                add(lane, samples[lane]);
        }
        for (const float value : samples)
            add(0, value);
        if (std::ranges::min(lowest) <= std::ranges::max(highest))
            std::tie(min, max) = std::pair(std::ranges::min(lowest), std::ranges::max(highest));
    }
};

FloatValues evidenceOf(std::span<const float> samples, const FloatRange& range, const Image& source)
{
    // Below this, rounding would leave only 0 and 1. The margin allows for a filter's overshoot.
    constexpr double minCounts = 1.5;
    if (std::ranges::any_of(samples, [](float value) { return std::isfinite(value) && std::abs(value) >= minCounts; }))
        return FloatValues::Counts;
    double sourceMax = minCounts;
    if (!source.empty() && source.type() != SampleType::Float32)
        cv::minMaxIdx(asMat(source).reshape(1), nullptr, &sourceMax);
    // Inconclusive: a mask loses nothing as counts, and a dark frame's counts are naturally small.
    return range.isInteger || sourceMax < minCounts ? FloatValues::Unknown : FloatValues::Fractions;
}

std::vector<unsigned char> bytesOfStill(ImageFormat format, const Image& image)
{
    cv::Mat pixels;
    if (image.shape().channels == 1)
        pixels = asMat(image);
    else
        cv::cvtColor(asMat(image), pixels, cv::COLOR_RGB2BGR);

    constexpr int jpegQuality = 95;
    std::vector<unsigned char> bytes;
    try {
        if (format == ImageFormat::Png)
            cv::imencode(".png", pixels, bytes);
        else
            cv::imencode(".jpg", pixels, bytes, {cv::IMWRITE_JPEG_QUALITY, jpegQuality});
    } catch (const cv::Exception&) {
        return {};
    }
    return bytes;
}

/// Encodes at the source's bit depth, so that counts keep their units.
EncodedStill encodeFloats(ImageFormat format, const Image& image, const Image& source)
{
    const SampleType type = source.type() == SampleType::UInt8 ? SampleType::UInt8 : SampleType::UInt16;
    const FloatRange range(image.samples<float>());
    EncodedStill::Floats floats{.evidence = evidenceOf(image.samples<float>(), range, source),
                                .min = range.min,
                                .max = range.max,
                                .top = type == SampleType::UInt8 ? UINT8_MAX : UINT16_MAX,
                                .losesDigitsAsCounts = !range.isInteger && source.type() == SampleType::Float32};
    if (floats.evidence != FloatValues::Counts)
        floats.asFractions = bytesOfStill(format, fromMat(asMat(image) * floats.top).as(type));
    return {bytesOfStill(format, image.as(type)), std::move(floats)};
}

class StillWriter : public Writer {
public:
    StillWriter(const std::string& path, ImageFormat format, ImageWriterOptions options)
        : Writer(path), format_(format), options_(std::move(options))
    {
    }

    void write(const FrameResult& result) override { writeEncoded(result, encodeStill(format_, result)); }

    void writeEncoded(const FrameResult& result, const EncodedFrame& encoded) override
    {
        const auto* still = std::get_if<EncodedStill>(&encoded);
        if (!still)
            throw Error(ErrorKind::Usage,
                        "\"{}\" cannot hold {} channels. Use .tif or .npy, or choose one with --channel.",
                        file().path(), result.image.shape().channels);
        if (still->bytes.empty())
            throw file().failure("the image is too large for this format; use .tif");
        if (still->floats)
            writeFloats(still->bytes, *still->floats);
        else
            file().append(std::as_bytes(std::span(still->bytes)));
    }

private:
    void writeFloats(std::span<const unsigned char> asCounts, const EncodedStill::Floats& floats) const
    {
        options_.scaling->write(file(), floats.evidence, asCounts, floats.asFractions);

        const int scale = options_.scaling->writesFractions() ? floats.top : 1;
        const bool isClipped = floats.min * scale < -0.5 || floats.max * scale > floats.top + 0.5;
        if (options_.onWarning && (isClipped || (scale == 1 && floats.losesDigitsAsCounts))) {
            options_.onWarning(fmt::format("\"{}\" holds {} from 0 to {}, so values from {:.4g} to {:.4g} were "
                                           "rounded and clipped. Use .tif or .npy to keep them.",
                                           file().path(), scale == 1 ? "whole numbers" : "shades", floats.top / scale,
                                           floats.min, floats.max));
        }
    }

    ImageFormat format_;
    ImageWriterOptions options_;
};

} // namespace

EncodedFrame encodeStill(ImageFormat format, const FrameResult& result)
{
    if (const int channels = result.image.shape().channels; channels != 1 && channels != 3)
        return {};
    if (deviceTypeOf(result.image.type()) != SampleType::Float32)
        return EncodedStill{bytesOfStill(format, result.image)};
    const Image& source = result.frame.image;
    return encodeFloats(format, result.image.as(SampleType::Float32),
                        source.empty() ? source : source.as(deviceTypeOf(source.type())));
}

std::unique_ptr<Writer> openStillWriter(const std::string& path, ImageFormat format, const ImageWriterOptions& options)
{
    return std::make_unique<StillWriter>(path, format, options);
}

} // namespace ocellus::io
