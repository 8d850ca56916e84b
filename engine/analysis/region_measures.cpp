#include "engine/analysis/region_measures.h"

#include "engine/analysis/full_frame.h"
#include "engine/analysis/mask_measures.h"
#include "engine/analysis/regions.h"
#include "engine/base/error.h"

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

} // namespace

std::vector<RegionMeasure> measureRegions(std::span<const Region> regions, const Image& image)
{
    // Every frame of a run has the same masks, and they take longer than the measuring.
    thread_local std::pair<std::vector<Region>, Size> cachedFor;
    thread_local std::vector<Mask> masks;
    if (std::pair key(std::vector(regions.begin(), regions.end()), image.shape().size()); key != cachedFor) {
        masks.clear();
        for (const Region& region : regions)
            masks.push_back(region.isExcluded ? Mask() : maskOf(region, regions, key.second));
        cachedFor = std::move(key);
    }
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
