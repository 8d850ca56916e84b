#include "engine/io/still_reader.h"

#include "engine/core/opencv_view.h"
#include "engine/io/still_header.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <limits>

namespace ocellus {
namespace {

class Still : public FrameSource {
public:
    Still(std::string path, FileType type) : path_(std::move(path)), type_(type) {}

    int frameCount() const override { return 1; }

    Frame read(int /*index*/, const Allocator& allocate) override
    {
        std::string bytes = InputFile(path_).all(std::numeric_limits<int>::max());
        const StillHeader header = inspectStill(bytes, type_);
        const int flags = cv::IMREAD_ANYDEPTH | (header.isGrey ? cv::IMREAD_GRAYSCALE : cv::IMREAD_ANYCOLOR);
        cv::Mat pixels;
        try {
            pixels = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), flags);
        } catch (const cv::Exception& error) {
            throw Error(Fault::File, "its pixels are damaged ({})", error.err);
        }
        if (pixels.empty())
            throw Error(Fault::File, "its pixels are damaged, or the file is cut short");
        if (pixels.channels() > 1)
            cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
        return {.image = upright(imageOf(pixels, allocate), header.orientation, allocate)};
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

} // namespace ocellus
