#include "engine/ops/particles/foreground.h"

#include "kernels/particles/particle_constants.h"

namespace ocellus::ops::particles {
namespace {

Program backgroundProgram(const Recorder& recorder, const Samples& samples)
{
    return recorder.program("particles/background.cl", {opencl::sampleDefine(samples.image.type)});
}

Size blockCountsOf(GridSize size)
{
    return {ceilDiv<int>(size.width, MeanBlockSide), ceilDiv<int>(size.height, MeanBlockSide)};
}

} // namespace

AutomaticValue automaticPolarity(std::string_view setting, float sign)
{
    return {.setting = setting,
            .option = polarityNames.at(static_cast<std::size_t>(sign > 0 ? Polarity::Bright : Polarity::Dark))};
}

CellGrid CellGrid::of(GridSize size)
{
    const Size blocks = blockCountsOf(size);
    const int side = ceilDiv<int>(std::max(blocks.width, blocks.height), MaxCells);
    const auto window = static_cast<int>(backgroundWindow * static_cast<float>(std::min(size.width, size.height)));
    return {ceilDiv(blocks.width, side), ceilDiv(blocks.height, side), side,
            std::max(window / (2 * side * MeanBlockSide), ceilDiv<int>(MinWindowBlocks, side))};
}

BackgroundEstimate estimateBackground(Recorder& recorder, const Slab& slab, const Samples& samples,
                                      ChannelRange channels)
{
    using Pair = std::array<float, 2>;
    const Program program = backgroundProgram(recorder, samples);
    const auto [across, down] = blockCountsOf(slab.size());
    const auto blocks = recorder.buffer<Pair>(GridSize{across, down, slab.depth}.pixels() * samples.layout.channels);
    recorder.launchReduction(program, "averageBlocks",
                             program.plane(across, ceilDiv<int>(slab.core.height, MeanBlockSide), slab.core.depth),
                             samples.image, samples.layout, slab, blocks);
    recorder.endPass();

    const CellGrid grid = CellGrid::of(slab.size());
    const std::size_t cells = Shape{grid.across, grid.down}.pixels();
    const BackgroundEstimate estimate{recorder.buffer<Background>(1), recorder.buffer<Pair>(cells)};
    recorder.launch(program, "estimateBackground", program.groups(1), blocks, slab, grid, channels.first, channels.stop,
                    recorder.buffer<Pair>(4 * cells), estimate.envelopes, estimate.summary);
    return estimate;
}

Heights findHeights(Recorder& recorder, const Slab& slab, Spacing spacing, const Samples& samples,
                    const BackgroundEstimate& background, Polarity polarity)
{
    const CellGrid grid = CellGrid::of(slab.size());
    const DeviceImage plane = recorder.image(slab.areaShape());
    const Program copying = backgroundProgram(recorder, samples);
    recorder.launch(copying, "copyChosenChannel", slab.gridOver(copying, slab.area), samples.image, samples.layout,
                    slab, background.summary, background.envelopes, grid, plane);
    const DeviceImage fine = blur(recorder, slab, spacing, plane, fineSigma);

    const Program program = recorder.program("particles/foreground.cl");
    const auto stride = ceilDiv<std::size_t>(slab.size().pixels(), EdgeSamples);
    const Words histogram = recorder.filledBuffer(std::size_t{EdgeSums} * EdgeBins, 0);
    recorder.launchReduction(program, "countEdges", program.itemsOver(slab.areaShape().samples() / stride), fine, slab,
                             spacing.z, background.envelopes, grid, static_cast<int>(stride), histogram);
    recorder.endPass();

    const Heights heights{recorder.image(slab.areaShape()), recorder.buffer<Levels>(1), plane, fine};
    recorder.launch(program, "findLevels", program.groups(1), histogram, int{EdgeBins}, background.summary,
                    signOf(polarity), heights.levels);
    const DeviceImage coarse = blur(recorder, slab, spacing, plane, coarseSigma);
    recorder.launch(program, "normalise", slab.gridOver(program, slab.area), fine, coarse, slab, background.envelopes,
                    grid, heights.levels, heights.image);
    return heights;
}

Words findForeground(Recorder& recorder, const Slab& slab, Spacing spacing, const Heights& heights)
{
    const Program program = recorder.program("particles/foreground.cl");
    const DeviceImage weights = recorder.image({slab.width, slab.area.height, 2 * slab.area.depth});
    recorder.launch(program, "weighEdges", slab.gridOver(program, slab.area), heights.image, slab, spacing.z,
                    heights.levels, weights);
    const DeviceImage near = blur(recorder, slab, spacing, weights, nearSigma);
    const DeviceImage far = blur(recorder, slab, spacing, weights, farSigma);
    const DeviceImage mask = recorder.image(slab.areaShape(), SampleType::UInt8);
    recorder.launchReduction(program, "classifyPixels", slab.gridOver(program, slab.core), heights.plane, heights.fine,
                             heights.image, near, far, slab, heights.levels, mask);
    return packMask(recorder, slab, mask);
}

int foregroundHalo(float step)
{
    return gaussianRadius(coarseSigma / step) + 1 + gaussianRadius(farSigma / step);
}

} // namespace ocellus::ops::particles
