#include "engine/io/video/video_reader.h"

#include "engine/base/error.h"
#include "engine/io/video/video_image.h"
#include "engine/io/video/video_index.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

namespace ocellus::io {
namespace {

class Video : public FrameSource {
public:
    explicit Video(std::string path) : path_(std::move(path)), index_(path_) {}

    int frameCount() const override { return index_.times.count(); }
    std::optional<double> frameRate() const override { return index_.times.rate(); }

    Frame read(int index, const Allocator& allocate) override
    {
        Frame frame = readUnconverted(index, allocate);
        if (frame.yuv)
            frame.image = rgbOf(*std::exchange(frame.yuv, nullptr), allocate);
        return frame;
    }

    Frame readUnconverted(int index, const Allocator& allocate) override
    {
        const std::scoped_lock lock(mutex_);
        try {
            const bool isSequential = index == lastRead_ + 1;
            lastRead_ = index;
            if (!decoder_)
                restart();
            Frame frame = index_.times.frameOf({}, index);
            loadPixels(frame, index, allocate);
            frame.sampleAspect = decoder_->sampleAspect();
            if (isSequential && index + 1 == frameCount())
                release(); // A batch of many videos must not keep them all open.
            return frame;
        } catch (const Error& error) {
            release();
            throw error.withContext(fmt::format("frame {}", index));
        }
    }

private:
    struct Decoded {
        int index;
        ffmpeg::Owner<AVFrame> frame;
    };

    void restart()
    {
        decoder_ = std::make_unique<VideoDecoder>(path_);
        converter_.emplace(decoder_->container(), decoder_->stream());
        next_ = index_.hasStamps() ? frameCount() : 0; // With time stamps, even the first frame is reached by seeking.
    }

    void release()
    {
        decoder_.reset();
        converter_.reset();
        recent_.clear();
    }

    void loadPixels(Frame& frame, int index, const Allocator& allocate)
    {
        const Orientation orientation = decoder_->orientation();
        // Take our own reference, since decoding the neighbour may evict the frame from the cache.
        const ffmpeg::Owner<AVFrame> decoded(ffmpeg::allocated(av_frame_clone(&frameAt(index))));
        if (const std::optional<YuvImage> yuv = converter_->plainYuvOf(*decoded); yuv && orientation == Orientation()) {
            frame.image = Image::withoutPixels({checkedShape(decoded->width, decoded->height, 3), SampleType::UInt8});
            frame.yuv = std::make_shared<YuvImage>(*yuv);
            return;
        }
        const AVFrame* neighbour = converter_->isInterlaced(*decoded) ? neighbourOf(index) : nullptr;
        frame.image = applyOrientation(converter_->convert(*decoded, neighbour, allocate), orientation, allocate);
    }

    /// The next frame, which needs no seek, or the previous one at the end. Null if there is no intact one.
    const AVFrame* neighbourOf(int index)
    {
        try {
            return frameCount() == 1 ? nullptr : &frameAt(index + 1 < frameCount() ? index + 1 : index - 1);
        } catch (const Error&) {
            restart(); // Reading that frame will report its error.
            return nullptr;
        }
    }

    const AVFrame& frameAt(int index)
    {
        if (!intactFrame(index)) {
            moveBefore(index);
            decodeUpTo(index);
        }
        // In an open GOP, a frame may depend on frames before its key frame.
        if (!intactFrame(index) && index_.hasStamps()) {
            startAt(index_.keyFrameFor(std::max(indexAtOrAfter(index_.keyFrameFor(index).pts) - 1, 0)));
            decodeUpTo(index);
        }
        if (!intactFrame(index))
            throw Error(ErrorKind::File, "the video is damaged");
        return *intactFrame(index);
    }

    const AVFrame* intactFrame(int index) const
    {
        const auto found = std::ranges::find_if(recent_, [index](const Decoded& decoded) {
            return decoded.index == index && decoded.frame->decode_error_flags == 0;
        });
        return found == recent_.end() ? nullptr : found->frame.get();
    }

    void moveBefore(int index)
    {
        if (!index_.hasStamps() && next_ > index)
            restart();
        if (index_.hasStamps() && (next_ > index || index_.stamps[next_] < index_.keyFrameFor(index).pts))
            startAt(index_.keyFrameFor(index));
    }

    void startAt(const KeyFrame& key)
    {
        if (!decoder_->seek(key)) {
            restart();
            if (!decoder_->skipTo(key))
                throw Error(ErrorKind::File, "the video has changed since it was opened");
        }
        next_ = indexAtOrAfter(key.pts);
    }

    void decodeUpTo(int index)
    {
        while (next_ <= index)
            decodeNext();
    }

    int indexAtOrAfter(std::int64_t stamp) const
    {
        return static_cast<int>(std::ranges::lower_bound(index_.stamps, stamp) - index_.stamps.begin());
    }

    void decodeNext()
    {
        ffmpeg::Owner<AVFrame> frame = decoder_->nextFrame();
        if (!frame)
            throw Error(ErrorKind::File, "the video is damaged or cut short");
        const int index = index_.hasStamps() ? indexAtOrAfter(frame->pts) : next_;
        if (index < next_ || index == frameCount() || (index_.hasStamps() && index_.stamps[index] != frame->pts))
            return;
        next_ = index + 1;

        // Cache the frames decoded on the way to a seek target, so that stepping back does not decode them again.
        constexpr std::size_t maxPixelsKept = std::size_t{32} << 20;
        constexpr std::size_t maxFramesKept = 64;
        const std::size_t capacity =
            std::min(maxPixelsKept / Shape{frame->width, frame->height}.pixels(), maxFramesKept);
        while (recent_.size() > capacity)
            recent_.pop_front();
        recent_.push_back({index, std::move(frame)});
    }

    std::string path_;
    VideoIndex index_;
    std::mutex mutex_;
    std::unique_ptr<VideoDecoder> decoder_;
    std::optional<VideoImageConverter> converter_;
    int next_ = 0; ///< The frame that the decoder gives next
    int lastRead_ = -1;
    std::deque<Decoded> recent_;
};

} // namespace

std::unique_ptr<FrameSource> openVideo(const std::string& path)
{
    return std::make_unique<Video>(path);
}

} // namespace ocellus::io
