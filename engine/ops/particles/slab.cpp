#include "engine/ops/particles/slab.h"

#include "engine/base/error.h"

namespace ocellus::ops::particles {
namespace {

constexpr int wordBits = 32;

} // namespace

Slab Slab::ofImage(const opencl::Tile& tile)
{
    const auto [width, height] = tile.imageSize;
    return {width,
            height,
            1,
            ceilDiv(width, wordBits),
            {tile.area.top, 0, tile.area.height()},
            {tile.core.top, 0, tile.core.height()}};
}

Slab Slab::ofVolume(const opencl::Tile& tile, GridSize size)
{
    return {size.width,
            size.height,
            size.depth,
            ceilDiv(size.width, wordBits),
            {0, tile.area.top, size.height, tile.area.height()},
            {0, tile.core.top, size.height, tile.core.height()}};
}

Samples Samples::planar(const DeviceImage& image)
{
    return {image, {image.shape.channels, 1, static_cast<int>(image.shape.pixels())}};
}

Samples Samples::interleaved(const DeviceImage& image)
{
    return {image, {image.shape.channels, image.shape.channels, 1}};
}

Footprint footprintOfSlabs(int rowLength, int halo, int alignment)
{
    return {.halo = {0, halo}, .alignment = {rowLength, alignment}};
}

void checkVolumeSize(const VolumeFormat& volume)
{
    const Shape shape = volume.asPixelRows().shape;
    if (shape.pixels() > maxPixels || shape.samples() > maxSamples)
        throw Error(ErrorKind::Usage,
                    "the volume has {} voxels in {} channels, and the limit is {} voxels or {} samples. Crop or resize "
                    "it first.",
                    shape.pixels(), shape.channels, maxPixels, maxSamples);
}

DeviceImage blur(Recorder& recorder, const Slab& slab, Spacing spacing, const DeviceImage& input, double sigma,
                 Border border, WeightsSize size)
{
    const DeviceImage inSlices = recorder.image(input.shape);
    convolve(recorder, input, inSlices, gaussianFactors(sigma), border, size);
    if (slab.depth == 1 || gaussianRadius(sigma / spacing.z) == 0)
        return inSlices;

    const DeviceImage output = recorder.image(input.shape);
    const Shape asRows{slab.width * slab.height, slab.area.depth, input.shape.channels / slab.area.depth};
    convolve(recorder, {inSlices.id, asRows}, {output.id, asRows}, gaussianFactors(sigma / spacing.z).column, border);
    return output;
}

} // namespace ocellus::ops::particles
