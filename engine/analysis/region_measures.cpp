#include "engine/analysis/region_measures.h"

#include "engine/analysis/full_frame.h"
#include "engine/analysis/mask_measures.h"
#include "engine/analysis/regions.h"
#include "engine/base/error.h"

#include <mutex>

namespace ocellus::analysis {
namespace {

Mask maskOf(const Region& region, std::span<const Region> all, Size size)
{
    std::vector<Region> rule{region};
    std::ranges::copy_if(all, std::back_inserter(rule), &Region::isExcluded);
    const Box box = boundsOf(region).intersected(Box::of(size));
    std::vector<Chord> chords;
    for (int y = box.top; y < box.bottom; ++y) {
        for (int x = box.left; x < box.right; ++x) {
            if (!isInRoi(rule, {static_cast<float>(x), static_cast<float>(y)}))
                continue;
            if (chords.empty() || chords.back().y != y || chords.back().right != x)
                chords.push_back({x, x, y});
            ++chords.back().right;
        }
    }
    return Mask::of({size.width, size.height}, std::move(chords));
}

Image regionImageOf(const FrameResult& result)
{
    return result.motion || result.frame.image.empty() ? embedInFullFrame(result).image : result.frame.image;
}

struct RegionMasks {
    std::vector<Region> regions;
    Size size;
    std::vector<Mask> masks;
};

/// Every frame of a run has the same masks, and they take longer than the measuring.
std::shared_ptr<const RegionMasks> cachedMasksOf(std::span<const Region> regions, Size size)
{
    static std::mutex mutex;
    static std::shared_ptr<const RegionMasks> last;
    const std::scoped_lock lock(mutex);
    if (!last || last->size != size || !std::ranges::equal(last->regions, regions)) {
        RegionMasks made{{regions.begin(), regions.end()}, size};
        for (const Region& region : regions)
            made.masks.push_back(region.isExcluded ? Mask() : maskOf(region, regions, size));
        last = std::make_shared<const RegionMasks>(std::move(made));
    }
    return last;
}

} // namespace

std::vector<RegionMeasure> measureRegions(std::span<const Region> regions, const Image& image)
{
    const std::shared_ptr<const RegionMasks> cached = cachedMasksOf(regions, image.shape().size());
    const std::vector<Mask>& masks = cached->masks;
    std::vector<RegionMeasure> measures;
    for (int i = 0; i < std::ssize(regions) && !image.empty(); ++i) {
        if (!regions[i].isExcluded)
            measures.push_back({i + 1, masks[i].pixelCount(), intensitiesIn(masks[i], {&image, 1})});
    }
    return measures;
}

bool canMeasureRegions(const FrameResult& result)
{
    return regionImageOf(result).shape().size() == result.frame.image.shape().size();
}

std::vector<RegionMeasure> measureRegions(const FrameResult& result)
{
    if (!canMeasureRegions(result))
        throw Error(ErrorKind::Usage,
                    "Regions cannot be measured in aligned or projected images that were also cropped or resized.");
    return measureRegions(result.measurements.regions, regionImageOf(result));
}

} // namespace ocellus::analysis
