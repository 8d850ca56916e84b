#include "engine/ops/stitch/stitch.h"

#include "engine/base/error.h"
#include "engine/ops/features/keypoint_table.h"
#include "engine/stitch/stitched_tiles.h"

namespace ocellus::ops {
namespace {

/// Only the thumbnails and points come from kernels. Placing and blending are the same host code for both.
std::vector<Image> cpuReference(const Settings& settings, std::span<const Image> tiles,
                                const std::optional<PixelSize>& /*size*/)
{
    const auto set = std::make_shared<stitch::TileSet>(SIZE_MAX);
    set->format = tiles.front().format();
    const Step features = tileFeaturesStep();
    for (const Image& tile : tiles) {
        const stitch::ImageStore::Entry stored = set->store.add(tile);
        set->tiles.push_back({.planes = {stored}, .projection = stored});
        const ReferenceResult found = operationOf(features).reference(features.settings, tile);
        addFeatures(*set, set->count() - 1, found.image, found.detections);
    }
    return {stitch::StitchedTiles(set, settings[correctsShading]).renderAll(0, false)};
}

} // namespace

Step tileFeaturesStep()
{
    return {&operationNamed("tile-features").info};
}

void addFeatures(stitch::TileSet& set, int tile, const Image& thumbnail, const Detections& found)
{
    stitch::Tile& own = set.tiles.at(tile);
    own.thumbnail = set.store.add(thumbnail.clone());
    const Descriptors descriptors = Descriptors::of(found.tables.front());
    std::span<const float> rest = descriptors.values;
    for (const Keypoint& point : found.tables.front().shapesAs<Keypoint>()) {
        own.points.push_back({cv::Point2f(point.x, point.y), {rest.begin(), rest.first(descriptors.length).end()}});
        rest = rest.subspan(descriptors.length);
    }
}

void checkTileFormat(PixelFormat format)
{
    constexpr int minThumbnailSide = 24;
    const auto [width, height] = format.shape.size();
    if (const int min = minThumbnailSide * stitch::TileSet::binningOf({width, height}); std::min(width, height) < min)
        throw Error(ErrorKind::Usage, "tiles of {}×{} are too narrow: they need {} pixels on each side", width, height,
                    min);
}

Operation stitchOperation()
{
    return {.info = {.name = "stitch",
                     .label = "Stitch",
                     .summary = "Joins overlapping tiles, in any order, into one image. A tile that cannot be placed "
                                "is left out, with a warning.",
                     .settings = {correctsShading, writesPyramid},
                     .joinsTiles = true},
            .referenceOfVolume = cpuReference,
            .tolerance = {.error = 0.01, .outliers = 1e-3},
            .spatialEffect = SpatialEffect::PositionDependent};
}

} // namespace ocellus::ops
