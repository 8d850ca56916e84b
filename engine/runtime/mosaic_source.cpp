#include "engine/runtime/mosaic_source.h"

#include "engine/base/error.h"
#include "engine/platform/host_limits.h"

namespace ocellus::runtime {

MosaicSource::MosaicSource(const std::shared_ptr<stitch::TileSet>& set, std::vector<Frame> frames, Options options)
    : tiles_(std::make_shared<stitch::StitchedTiles>(set, options.correctsShading)), frames_(std::move(frames)),
      options_(std::move(options))
{
    const auto [width, height] = tiles_->layout().size;
    const PixelFormat format{{width, height, set->format.shape.channels},
                             options_.hasLaterSteps ? SampleType::Float32 : set->format.type};
    const bool isTooLarge = format.shape.pixels() > maxPixels || format.shape.samples() > maxSamples ||
                            std::max<std::uint64_t>(width, height) > maxSide ||
                            format.bytes() > platform::hostMemory().bytes / 4;
    if (!isTooLarge && !options_.isStreamed)
        return;
    if (options_.hasLaterSteps)
        throw Error(ErrorKind::Usage, "the mosaic of {}×{} is streamed to a file, so no step can follow it. {}", width,
                    height,
                    isTooLarge ? "Put a resize step before it, or take fewer tiles." : "Leave out pyramid=true.");
    constexpr int maxOverviewSide = 4096;
    reduction_ = set->binning() * ceilDiv(std::max(width, height), maxOverviewSide * set->binning());
    overview_ = tiles_->overview(reduction_);
}

Frame MosaicSource::read(int index, const Allocator& /*allocate*/)
{
    // If the first tile was unreadable, the frames' own numbers are those of a later one.
    const int plane = (index - frames_.front().index % frameCount() + frameCount()) % frameCount();
    Frame frame = frames_.at(plane);
    frame.index = index;
    frame.origin.position = plane;
    Mosaic mosaic{tiles_->layout(), {}, reduction_};
    if (overview_.empty()) {
        frame.image = tiles_->renderAll(plane, options_.hasLaterSteps);
    } else {
        frame.image = overview_;
        if (frame.pixelSize)
            frame.pixelSize = frame.pixelSize->scaledBy(reduction_);
        mosaic.render = [tiles = tiles_, plane, stop = options_.stop](const Box& part) {
            if (stop.stop_requested())
                throw Error(ErrorKind::Usage, "it was cancelled");
            return tiles->render(plane, part, tiles->set().format.type);
        };
    }
    frame.mosaic = std::make_shared<Mosaic>(std::move(mosaic));
    return frame;
}

} // namespace ocellus::runtime
