#include "engine/diagnostics/bench/whole_run_files.h"

#include "engine/base/ordered_queue.h"
#include "engine/data/opencv_view.h"
#include "engine/io/image_writer.h"
#include "engine/platform/host_limits.h"

#include <opencv2/core.hpp>

namespace ocellus::bench {
namespace {

Image rolled(const Image& image, int frame)
{
    constexpr int pixelsPerFrame = 3;
    const cv::Mat pixels = asMat(image);
    const int split = pixels.cols - 1 - frame * pixelsPerFrame % (pixels.cols - 1);
    cv::Mat joined;
    cv::hconcat(pixels.colRange(split, pixels.cols), pixels.colRange(0, split), joined);
    return fromMat(joined);
}

Image inRgb(const Image& image)
{
    Image rgb({image.shape().width, image.shape().height, 3}, SampleType::UInt8);
    for (int channel = 0; channel < 3; ++channel)
        rgb.setChannels(channel, image.channel(channel % image.shape().channels).as(SampleType::UInt8));
    return rgb;
}

void writePng(const std::string& path, const Image& image)
{
    const std::unique_ptr<io::Writer> writer = io::openStillWriter(path, io::ImageFormat::Png, {});
    writer->write({.image = image});
    writer->close()->commit();
}

void forEachFrame(int count, const std::function<OrderedQueue::InOrder(int)>& task)
{
    OrderedQueue queue(platform::coreCount(), 1);
    for (int index = 0; index < count; ++index)
        queue.push(0, [&task, index] { return task(index); });
    queue.finish();
}

} // namespace

WholeRunFiles::WholeRunFiles(const WholeRun& run, const Image& image) : run_(run), input_(images_.path())
{
    if (run.from == WholeRun::From::Pngs) {
        forEachFrame(run.frames, [&](int index) {
            writePng(images_.pathOf(fmt::format("{}.png", index)), rolled(image, index));
            return [] {};
        });
        return;
    }
    const bool isVideo = run.from == WholeRun::From::Video;
    input_ = images_.pathOf(isVideo ? "frames.mp4" : "frames.npy");
    const std::unique_ptr<io::Writer> writer =
        isVideo ? io::openVideoWriter(input_, {run.frames}) : io::openNpyWriter(input_);
    forEachFrame(run.frames, [&](int index) {
        const FrameResult result{.frame = {.index = index},
                                 .image = isVideo ? inRgb(rolled(image, index)) : rolled(image, index)};
        return [&, result, encoded = isVideo ? io::convertForVideo(result.image) : io::EncodedFrame()] {
            writer->writeEncoded(result, encoded);
        };
    });
    writer->close()->commit();
}

batch::Batch WholeRunFiles::batchOf(const Pipeline& pipeline) const
{
    batch::Batch batch{std::make_shared<io::Inputs>(std::span(&input_, 1)), {0, run_.frames}, pipeline};
    if (run_.to == WholeRun::To::Csv)
        batch.outputs.results = folder_.pathOf("detections.csv");
    else if (run_.to == WholeRun::To::AnnotatedVideo)
        batch.outputs.annotated = folder_.pathOf("annotated.mp4");
    else
        batch.outputs.pixels = folder_.pathOf("{index}.png");
    return batch;
}

Clock::duration WholeRunFiles::timeWithoutAnalysis() const
{
    const Clock::time_point start = Clock::now();
    io::Inputs inputs(std::span(&input_, 1));
    if (run_.from != WholeRun::From::Video) {
        forEachFrame(run_.frames, [&, allocate = pooledAllocator()](int index) {
            const Image image = inputs.read(index, allocate).image;
            if (run_.to == WholeRun::To::Pngs)
                writePng(folder_.pathOf(fmt::format("{}.png", index)), image);
            return [] {};
        });
        return Clock::now() - start;
    }
    const auto writer = run_.to == WholeRun::To::AnnotatedVideo
                            ? io::openVideoWriter(folder_.pathOf("copy.mp4"), {run_.frames})
                            : nullptr;
    for (int index = 0; index < run_.frames; ++index) {
        const Frame frame = inputs.readUnconverted(index, allocateOnHeap);
        if (writer)
            writer->writeEncoded({.frame = frame, .image = frame.image}, *frame.yuv);
    }
    if (writer)
        writer->close()->commit();
    return Clock::now() - start;
}

} // namespace ocellus::bench
