#include "engine/io/images/still_reader.h"

#include "engine/data/opencv_view.h"
#include "engine/io/alpha.h"
#include "engine/io/byte_reader.h"
#include "engine/io/images/still_header.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <limits>

namespace ocellus::io {
namespace {

cv::Mat decodeWithOpenCv(std::string_view bytes, int flags)
{
    if (bytes.size() > std::numeric_limits<int>::max())
        throw Error(ErrorKind::File, "an image in it is larger than 2 GB");
    cv::Mat pixels;
    try {
        pixels = cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())}, flags);
    } catch (const cv::Exception& error) {
        throw Error(ErrorKind::File, "its pixels are damaged ({})", error.err);
    }
    if (pixels.empty())
        throw Error(ErrorKind::File, "its pixels are damaged, or the file is cut short");
    return pixels;
}

/// OpenCV does not return a BMP's alpha. Unless a mask declares it, a pixel's fourth byte may be padding, so it is used
/// only if the colour is uniform.
cv::Mat removeBmpAlpha(std::string_view bytes, const cv::Mat& colour)
{
    constexpr std::uint32_t sizeWithAlphaMask = 56;
    const std::uint32_t headerSize = littleEndian(bytes, 14, 4);
    if (headerSize < 40 || littleEndian(bytes, 28, 2) != 32)
        return colour;
    const bool isDeclared = headerSize >= sizeWithAlphaMask && littleEndian(bytes, 66, 4) == 0xFF000000;
    if (!isDeclared && !hasOneColour(colour))
        return colour;
    const std::size_t start = littleEndian(bytes, 10, 4);
    requireBytes(start + 4 * colour.total(), bytes.size());
    cv::Mat alpha(colour.size(), CV_8U);
    for (std::size_t i = 0; i < alpha.total(); ++i)
        alpha.data[i] = bytes[start + 4 * i + 3];
    if (const bool isBottomUp = static_cast<std::int32_t>(littleEndian(bytes, 22, 4)) > 0; isBottomUp)
        cv::flip(alpha, alpha, 0);
    return removeAlpha(colour, alpha);
}

class Still : public FrameSource {
public:
    Still(std::string path, FileType type) : path_(std::move(path)), type_(type) {}

    int frameCount() const override { return 1; }

    Frame read(int /*index*/, const Allocator& allocate) override
    {
        return {.image = decodeStill(platform::InputFile(path_).all(std::numeric_limits<int>::max()), type_, allocate)};
    }

private:
    std::string path_;
    FileType type_;
};

} // namespace

std::unique_ptr<FrameSource> openStill(const std::string& path, FileType type)
{
    return std::make_unique<Still>(path, type);
}

Image decodeStill(std::string_view bytes, FileType type, const Allocator& allocate)
{
    const StillHeader header = inspectStill(bytes, type);
    const int withoutAlpha = cv::IMREAD_ANYDEPTH | (header.isGrey ? cv::IMREAD_GRAYSCALE : cv::IMREAD_ANYCOLOR);
    cv::Mat pixels = decodeWithOpenCv(bytes, header.hasAlpha ? cv::IMREAD_UNCHANGED : withoutAlpha);
    if (pixels.channels() == 4) {
        cv::Mat colour;
        cv::Mat alpha;
        cv::cvtColor(pixels, colour, header.isGrey ? cv::COLOR_BGRA2GRAY : cv::COLOR_BGRA2RGB);
        cv::extractChannel(pixels, alpha, 3);
        pixels = removeAlpha(colour, alpha);
    } else if (pixels.channels() == 3) {
        cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
    }
    if (type == FileType::Bmp)
        pixels = removeBmpAlpha(bytes, pixels);
    return applyOrientation(fromMat(pixels, allocate), header.orientation, allocate);
}

cv::Mat decodeRgba(std::string_view bytes)
{
    cv::Mat pixels = decodeWithOpenCv(bytes, cv::IMREAD_UNCHANGED);
    if (pixels.channels() == 1)
        cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2RGBA);
    else
        cv::cvtColor(pixels, pixels, pixels.channels() == 3 ? cv::COLOR_BGR2RGBA : cv::COLOR_BGRA2RGBA);
    return pixels;
}

} // namespace ocellus::io
