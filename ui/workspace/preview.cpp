#include "ui/workspace/preview.h"

#include "engine/core/file_version.h"
#include "engine/core/worker_pool.h"
#include "engine/io/inputs.h"

#include <future>

namespace ocellus {
namespace {

DisplayRange joined(DisplayRange a, DisplayRange b)
{
    return {std::min(a.black, b.black), std::max(a.white, b.white)};
}

} // namespace

Image PreviewMaker::borrowed(const Image& picture) const
{
    if (picture.empty())
        return picture;
    return {picture.shape(), picture.type(), [&](std::size_t /*bytes*/) {
                return Memory(picture.memory().get(),
                              [janitor = janitor_, pixels = picture.memory()](std::byte*) mutable {
                                  janitor->post([last = std::move(pixels)] {});
                              });
            }};
}

std::shared_ptr<const Pyramid> PreviewMaker::pyramidOf(const Image& picture, SampleType sourceType) const
{
    for (const std::shared_ptr<const Pyramid>& known : {after_, before_}) {
        if (known && known->levels.front().memory() == picture.memory())
            return known;
    }
    const Image shared = borrowed(picture);
    std::future<Tones> tones = std::async(std::launch::async, [&] { return Tones::of(shared, sourceType); });
    std::vector<Image> levels = levelsOf(shared);
    return std::make_shared<Pyramid>(std::move(levels), tones.get());
}

SharedPreview PreviewMaker::make(const FrameResult& result, const std::string& soughtFile, bool compares)
{
    if (const std::pair file(soughtFile, fileVersionOf(soughtFile)); file != soughtFile_) {
        const Image picture =
            soughtFile.empty() ? Image() : Inputs(std::span(&soughtFile, 1)).read(0, allocateOnHeap).image;
        sought_ = soughtFile.empty() ? QImage() : render(picture, Shading::of(Tones::of(picture, picture.type())));
        soughtFile_ = file;
    }
    const Image& frame = result.frame.image;
    after_ = pyramidOf(result.picture, frame.type());
    before_ = compares ? pyramidOf(frame, frame.type()) : nullptr;

    Preview preview{result, after_, before_, std::nullopt, sought_};
    preview.result.picture = after_->levels.front();
    preview.result.frame.image = borrowed(frame);
    return std::make_shared<Preview>(std::move(preview));
}

SharedPreview VolumePreviewMaker::make(Sight sight, std::uint64_t volume)
{
    auto& [xy, xz, zy, projection] = sight.panes;
    if (sight.view.side > 0) {
        projection_ = projection;
        projected_ = sight.view.attitude;
        if (std::exchange(tonesAreFor_, {volume, sight.filled}) != std::pair(volume, sight.filled)) {
            const Tones brightest = Tones::of(projection, sight.slice.frame.image.type());
            tones_ = Tones::of(xz, sight.slice.frame.image.type());
            tones_.natural = joined(tones_.natural, brightest.natural);
            tones_.stretched = joined(tones_.stretched, brightest.stretched);
        }
    }
    projection = projection_;
    sight.view.attitude = projected_;
    Preview preview{sight.slice, std::make_shared<Pyramid>(std::vector{xy}, tones_), nullptr, sight};
    preview.result.picture = xy;
    return std::make_shared<Preview>(std::move(preview));
}

} // namespace ocellus
