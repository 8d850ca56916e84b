#include "engine/core/opencv_view.h"
#include "engine/io/picture_writer.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace ocellus {
namespace {

class StillWriter : public Writer {
public:
    StillWriter(const std::string& path, PictureFormat format, PictureOptions options)
        : Writer(path), format_(format), options_(std::move(options))
    {
    }

    void write(const FrameResult& result) override
    {
        const Image picture = inWholeNumbers(result.picture, result.frame.image.type());
        cv::Mat pixels;
        if (picture.shape().channels == 1)
            pixels = viewOf(picture);
        else
            cv::cvtColor(viewOf(picture), pixels, cv::COLOR_RGB2BGR);

        constexpr int jpegQuality = 95;
        std::vector<unsigned char> bytes;
        try {
            if (format_ == PictureFormat::Png)
                cv::imencode(".png", pixels, bytes);
            else
                cv::imencode(".jpg", pixels, bytes, {cv::IMWRITE_JPEG_QUALITY, jpegQuality});
        } catch (const cv::Exception&) {
            throw file().failure("the picture is too large for this format; use .tif");
        }
        file().append(std::as_bytes(std::span(bytes)));
    }

private:
    /// At the source's own depth, so that values keep their units.
    Image inWholeNumbers(const Image& picture, SampleType sourceType) const
    {
        if (picture.type() != SampleType::Float32)
            return picture;
        const SampleType type = sourceType == SampleType::UInt8 ? SampleType::UInt8 : SampleType::UInt16;
        const int top = type == SampleType::UInt8 ? 255 : 65535;
        double least = 0;
        double most = 0;
        cv::minMaxIdx(viewOf(picture).reshape(1), &least, &most);
        if (options_.onWarning && (least < -0.5 || most > top + 0.5 || sourceType == SampleType::Float32)) {
            options_.onWarning(
                fmt::format("\"{}\" holds whole numbers from 0 to {}, so values from {:.4g} to {:.4g} were "
                            "rounded and clipped. Use .tif or .npy to keep them.",
                            file().path(), top, least, most));
        }
        return picture.as(type);
    }

    PictureFormat format_;
    PictureOptions options_;
};

} // namespace

std::unique_ptr<Writer> openStillWriter(const std::string& path, PictureFormat format, const PictureOptions& options)
{
    return std::make_unique<StillWriter>(path, format, options);
}

} // namespace ocellus
