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
    double maxFiniteSize = 0;
    bool isInteger = true;

    explicit FloatRange(std::span<const float> samples)
    {
        float lowest = std::numeric_limits<float>::infinity();
        float highest = -lowest;
        for (const float value : samples) {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            if (std::isfinite(value)) {
                maxFiniteSize = std::max<double>(maxFiniteSize, std::abs(value));
                isInteger = isInteger && value == std::trunc(value);
            }
        }
        if (lowest <= highest)
            std::tie(min, max) = std::tie(lowest, highest);
    }
};

FloatValues evidenceOf(const FloatRange& range, const Image& source)
{
    // Below this, rounding would leave only 0 and 1. The margin allows for a filter's overshoot.
    constexpr double minCounts = 1.5;
    if (range.maxFiniteSize >= minCounts)
        return FloatValues::Counts;
    double sourceMax = minCounts;
    if (!source.empty() && source.type() != SampleType::Float32)
        cv::minMaxIdx(asMat(source).reshape(1), nullptr, &sourceMax);
    // Inconclusive: a mask loses nothing as counts, and a dark frame's counts are naturally small.
    return range.isInteger || sourceMax < minCounts ? FloatValues::Unknown : FloatValues::Fractions;
}

class StillWriter : public Writer {
public:
    StillWriter(const std::string& path, ImageFormat format, ImageWriterOptions options)
        : Writer(path), format_(format), options_(std::move(options))
    {
    }

    void write(const FrameResult& result) override
    {
        if (const int channels = result.image.shape().channels; channels != 1 && channels != 3)
            throw Error(ErrorKind::Usage,
                        "\"{}\" cannot hold {} channels. Use .tif or .npy, or choose one with --channel.",
                        file().path(), channels);
        if (deviceTypeOf(result.image.type()) == SampleType::Float32) {
            const Image& source = result.frame.image;
            writeFloats(result.image.as(SampleType::Float32),
                        source.empty() ? source : source.as(deviceTypeOf(source.type())));
            return;
        }
        const std::vector<unsigned char> bytes = encoded(result.image);
        file().append(std::as_bytes(std::span(bytes)));
    }

private:
    std::vector<unsigned char> encoded(const Image& image) const
    {
        cv::Mat pixels;
        if (image.shape().channels == 1)
            pixels = asMat(image);
        else
            cv::cvtColor(asMat(image), pixels, cv::COLOR_RGB2BGR);

        constexpr int jpegQuality = 95;
        std::vector<unsigned char> bytes;
        try {
            if (format_ == ImageFormat::Png)
                cv::imencode(".png", pixels, bytes);
            else
                cv::imencode(".jpg", pixels, bytes, {cv::IMWRITE_JPEG_QUALITY, jpegQuality});
        } catch (const cv::Exception&) {
            throw file().failure("the image is too large for this format; use .tif");
        }
        return bytes;
    }

    /// Writes at the source's bit depth, so that counts keep their units.
    void writeFloats(const Image& image, const Image& source) const
    {
        const SampleType type = source.type() == SampleType::UInt8 ? SampleType::UInt8 : SampleType::UInt16;
        const int top = type == SampleType::UInt8 ? 255 : 65535;
        const FloatRange range(image.samples<float>());
        const FloatValues evidence = evidenceOf(range, source);
        options_.scaling->write(file(), evidence, [&](bool asFractions) {
            return encoded((asFractions ? fromMat(asMat(image) * top) : image).as(type));
        });

        const int scale = options_.scaling->writesFractions() ? top : 1;
        const bool isClipped = range.min * scale < -0.5 || range.max * scale > top + 0.5;
        const bool isRounded = scale == 1 && !range.isInteger && source.type() == SampleType::Float32;
        if (options_.onWarning && (isClipped || isRounded)) {
            options_.onWarning(fmt::format("\"{}\" holds {} from 0 to {}, so values from {:.4g} to {:.4g} were "
                                           "rounded and clipped. Use .tif or .npy to keep them.",
                                           file().path(), scale == 1 ? "whole numbers" : "shades", top / scale,
                                           range.min, range.max));
        }
    }

    ImageFormat format_;
    ImageWriterOptions options_;
};

} // namespace

std::unique_ptr<Writer> openStillWriter(const std::string& path, ImageFormat format, const ImageWriterOptions& options)
{
    return std::make_unique<StillWriter>(path, format, options);
}

} // namespace ocellus::io
