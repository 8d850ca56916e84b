#include "engine/io/images/animation.h"

#include "engine/data/opencv_view.h"
#include "engine/io/alpha.h"
#include "engine/io/orientation.h"
#include "engine/io/video/frame_times.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <deque>
#include <limits>
#include <mutex>
#include <utility>

namespace ocellus::io {
namespace {

/// Porter and Duff's "over", for colours that are not premultiplied.
template <typename Sample>
void blendOver(const cv::Mat& top, cv::Mat bottom)
{
    using Pixel = cv::Vec<Sample, 4>;
    constexpr double opaque = std::numeric_limits<Sample>::max();
    for (int y = 0; y < top.rows; ++y) {
        for (int x = 0; x < top.cols; ++x) {
            const auto& from = top.at<Pixel>(y, x);
            auto& to = bottom.at<Pixel>(y, x);
            if (from[3] == 0)
                continue;
            const double below = to[3] * (1 - from[3] / opaque);
            const double alpha = from[3] + below;
            for (int c = 0; c < 3; ++c)
                to[c] = cv::saturate_cast<Sample>((1.0 * from[c] * from[3] + to[c] * below) / alpha);
            to[3] = cv::saturate_cast<Sample>(alpha);
        }
    }
}

FrameTimes timesOfAnimation(const Animation& animation)
{
    TimeStamps stamps{.resolution = animation.timeResolution};
    double time = 0;
    for (const AnimationFrame& frame : animation.frames) {
        stamps.seconds.push_back(time);
        time += frame.duration;
    }
    return FrameTimes(stamps);
}

class AnimationFile : public FrameSource {
public:
    AnimationFile(std::string path, Animation animation)
        : path_(std::move(path)), animation_(std::move(animation)), times_(timesOfAnimation(animation_))
    {
    }

    int frameCount() const override { return times_.count(); }
    std::optional<double> frameRate() const override { return times_.rate(); }

    Frame read(int index, const Allocator& allocate) override
    {
        const Image stored = fromMat(removeAlpha(shownAt(index), animation_.isGrey), allocate);
        return times_.frameOf(applyOrientation(stored, animation_.orientation, allocate), index);
    }

private:
    struct Shown {
        int index;
        cv::Mat pixels;
    };

    /// Whether drawing can start here, because neither this frame nor a later one depends on earlier frames.
    bool isKeyFrame(int index) const
    {
        const AnimationFrame& frame = animation_.frames[index];
        return index == 0 || (frame.area.size() == animation_.size && !frame.blends &&
                              frame.disposal != AnimationFrame::Disposal::Restore);
    }

    cv::Mat shownAt(int index)
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = std::ranges::find(recent_, index, &Shown::index); found != recent_.end())
            return found->pixels;
        int start = index;
        while (start != next_ && !isKeyFrame(start))
            --start;
        if (start != next_)
            canvas_.release();
        const platform::InputFile file(path_);
        for (next_ = start; next_ <= index; ++next_)
            drawNext(file);
        cv::Mat pixels = recent_.back().pixels;
        if (next_ == frameCount()) { // A batch of many animations must not keep them all in memory.
            canvas_.release();
            recent_.clear();
        }
        return pixels;
    }

    void drawNext(const platform::InputFile& file)
    {
        const AnimationFrame& frame = animation_.frames[next_];
        std::string bytes;
        for (const ByteRange& range : frame.data)
            bytes += readRange(file, range);
        const cv::Mat pixels = animation_.decode(frame, bytes);
        if (pixels.size() != frame.area.size())
            throw Error(ErrorKind::File, "frame {} is damaged", next_);
        if (canvas_.empty())
            canvas_ = cv::Mat::zeros(animation_.size, pixels.type());

        cv::Mat shown = canvas_.clone();
        if (frame.blends)
            (pixels.depth() == CV_8U ? blendOver<std::uint8_t> : blendOver<std::uint16_t>)(pixels, shown(frame.area));
        else
            pixels.copyTo(shown(frame.area));
        if (frame.disposal == AnimationFrame::Disposal::Keep)
            shown(frame.area).copyTo(canvas_(frame.area));
        else if (frame.disposal == AnimationFrame::Disposal::Clear)
            canvas_(frame.area).setTo(0);

        // Cache recent frames: threads read slightly out of order, and the user may step back.
        constexpr std::size_t maxPixelsKept = std::size_t{32} << 20;
        constexpr std::size_t maxFramesKept = 64;
        while (recent_.size() > std::min(maxPixelsKept / shown.total(), maxFramesKept))
            recent_.pop_front();
        recent_.push_back({next_, std::move(shown)});
    }

    std::string path_;
    Animation animation_;
    FrameTimes times_;
    std::mutex mutex_;
    cv::Mat canvas_; ///< What frame `next_` is drawn onto. Empty stands for transparent.
    int next_ = 0;
    std::deque<Shown> recent_;
};

} // namespace

cv::Rect checkedFrameArea(std::uint64_t x, std::uint64_t y, std::uint64_t width, std::uint64_t height, cv::Size canvas)
{
    if (width == 0 || height == 0 || std::cmp_greater(x + width, canvas.width) ||
        std::cmp_greater(y + height, canvas.height))
        throw Error(ErrorKind::File, "it is damaged: a frame does not lie within the animation");
    return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(width), static_cast<int>(height)};
}

std::unique_ptr<FrameSource> openAnimation(const std::string& path, Animation animation)
{
    if (animation.frames.empty())
        throw Error(ErrorKind::File, "the animation has no frames");
    return std::make_unique<AnimationFile>(path, std::move(animation));
}

} // namespace ocellus::io
