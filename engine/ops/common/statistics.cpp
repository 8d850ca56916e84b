#include "engine/ops/common/statistics.h"

#include "kernels/common/statistics_constants.h"

namespace ocellus::ops {
namespace {

std::size_t pixelsOfWhole(const opencl::Tile& tile)
{
    return Shape{tile.imageSize.width, tile.imageSize.height}.pixels();
}

} // namespace

opencl::Buffer<GradientStats> measureGradientStats(opencl::Recorder& recorder, const opencl::DeviceImage& smoothed,
                                                   const opencl::DeviceImage& original)
{
    const opencl::Tile& tile = recorder.tile();
    const auto stride = static_cast<int>(ceilDiv<std::size_t>(pixelsOfWhole(tile), GradientSamples));
    const std::size_t histograms = smoothed.id == original.id ? GradientHistograms : Residuals;
    const auto totals = recorder.filledBuffer(histograms * LogBins, 0);
    const auto levels = recorder.buffer<GradientStats>(1);
    const opencl::Program program =
        recorder.program("common/statistics.cl", {opencl::sampleDefine(smoothed.type),
                                                  {"ORIGINAL", opencl::sampleDefine(original.type).text},
                                                  {"HISTOGRAMS", std::to_string(histograms)}});
    recorder.launchReduction(program, "countGradients", program.itemsOver(smoothed.shape.pixels() / stride), smoothed,
                             original, tile.area, smoothed.shape.channels, tile.core, stride, totals);
    recorder.endPass();
    recorder.launch(program, "computeGradientStats", program.groups(1), totals, static_cast<int>(histograms * LogBins),
                    levels);
    return levels;
}

Intensities measureIntensities(opencl::Recorder& recorder, const opencl::DeviceImage& image, int lag)
{
    const opencl::Tile& tile = recorder.tile();
    const auto count = static_cast<int>(std::min<std::size_t>(pixelsOfWhole(tile), IntensitySamples));
    const Intensities found{recorder.buffer<IntensityRange>(1), recorder.buffer<IntensitySample>(count), count};
    const auto extremes = recorder.filledBuffer(2, 0);
    const opencl::Program program = recorder.program("common/intensities.cl", {opencl::sampleDefine(image.type)});
    recorder.launchReduction(program, "sampleIntensities", program.groupsOver(image.shape.height), image, tile.area,
                             image.shape.channels, tile.core, tile.imageSize, lag, count, found.samples, extremes);
    recorder.endPass();
    const opencl::Program rangeProgram =
        recorder.program("common/intensities.cl#range", {opencl::sampleDefine(image.type)});
    recorder.launch(rangeProgram, "findIntensityRange", rangeProgram.groups(1), found.samples, count, extremes,
                    found.range);
    return found;
}

} // namespace ocellus::ops
