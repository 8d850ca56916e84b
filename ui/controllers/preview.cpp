#include "ui/controllers/preview.h"

#include "engine/base/task_queue.h"
#include "engine/io/inputs.h"
#include "engine/platform/file_version.h"

#include <future>

namespace ocellus::controllers {
namespace {

DisplayRange unionOf(DisplayRange a, DisplayRange b)
{
    return {std::min(a.black, b.black), std::max(a.white, b.white)};
}

} // namespace

Image PreviewBuilder::withDeferredRelease(const Image& image) const
{
    if (image.empty())
        return image;
    return {image.shape(), image.type(), [&](std::size_t /*bytes*/) {
                return Memory(image.memory().get(),
                              [releaseQueue = releaseQueue_, pixels = image.memory()](std::byte*) mutable {
                                  releaseQueue->post([last = std::move(pixels)] {});
                              });
            }};
}

std::shared_ptr<const Pyramid> PreviewBuilder::pyramidOf(const Image& image, const Frame& source) const
{
    for (const std::shared_ptr<const Pyramid>& cached : {after_, before_}) {
        if (cached && cached->levels.front().memory() == image.memory())
            return cached;
    }
    const Image shared = withDeferredRelease(image);
    TaskQueue queue;
    std::future<render::IntensityStats> intensityStats =
        queue.run([&] { return render::IntensityStats::of(shared, source); });
    std::vector<Image> levels = render::mipmapsOf(shared);
    return std::make_shared<Pyramid>(std::move(levels), intensityStats.get());
}

SharedPreview PreviewBuilder::make(const FrameResult& result, const std::string& referencePath, bool isComparing)
{
    if (const std::pair file(referencePath, platform::fileVersionOf(referencePath)); file != referenceFile_) {
        const Image image =
            referencePath.empty() ? Image() : io::Inputs(std::span(&referencePath, 1)).read(0, allocateOnHeap).image;
        referenceImage_ = referencePath.empty()
                              ? QImage()
                              : render::render(image, render::DisplayMapping::of(render::IntensityStats::of(image)));
        referenceFile_ = file;
    }
    const Image& frame = result.frame.image;
    after_ = pyramidOf(result.image, result.frame);
    before_ = isComparing ? pyramidOf(frame, result.frame) : nullptr;

    Preview preview{result, after_, before_, std::nullopt, referenceImage_};
    preview.result.image = after_->levels.front();
    preview.result.frame.image = withDeferredRelease(frame);
    return std::make_shared<Preview>(std::move(preview));
}

SharedPreview VolumePreviewBuilder::make(runtime::VolumeViewResult views, std::uint64_t volume, bool isComplete)
{
    auto& [xy, xz, zy, projection] = views.panes;
    if (views.view.side > 0) {
        projection_ = projection;
        projectionRotation_ = views.view.rotation;
        if (const std::tuple key(volume, views.loadedSlices, isComplete); std::exchange(statsKey_, key) != key) {
            const render::IntensityStats brightest = render::IntensityStats::of(projection, views.slice.frame);
            intensityStats_ = render::IntensityStats::of(xz, views.slice.frame);
            for (std::size_t i = 0; i < brightest.channels.size(); ++i) {
                intensityStats_.channels[i].range =
                    unionOf(intensityStats_.channels[i].range, brightest.channels[i].range);
                intensityStats_.stretchedChannels[i] =
                    unionOf(intensityStats_.stretchedChannels[i], brightest.stretchedChannels[i]);
            }
            intensityStats_.naturalRange = unionOf(intensityStats_.naturalRange, brightest.naturalRange);
            intensityStats_.stretchedRange = unionOf(intensityStats_.stretchedRange, brightest.stretchedRange);
        }
    }
    projection = projection_;
    views.view.rotation = projectionRotation_;
    Preview preview{views.slice, std::make_shared<Pyramid>(std::vector{xy}, intensityStats_), nullptr, views};
    preview.result.image = xy;
    return std::make_shared<Preview>(std::move(preview));
}

} // namespace ocellus::controllers
