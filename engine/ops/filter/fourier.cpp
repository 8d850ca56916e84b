#include "engine/ops/filter/fourier.h"

#include "engine/ops/common/directions.h"
#include "kernels/filter/fourier_rules.h"

namespace ocellus {
namespace {

constexpr std::size_t blockSamples = std::size_t{BlockSide} * BlockSide;

/// Transforming a pair of blocks there and back takes as long as this many multiply-adds of a direct sum.
constexpr double workOfPair = 600.0 * blockSamples;

int pairsFor(Shape picture, Size weights)
{
    return partsOf(partsOf(picture.width, BlockSide + 1 - weights.width) *
                       partsOf(picture.height, BlockSide + 1 - weights.height) * picture.channels,
                   2);
}

std::array<int, 4> asVector(Shape shape)
{
    return {shape.width, shape.height, shape.channels, 0};
}

void markHoles(Recorder& recorder, Buffer<std::uint32_t> hasHoles, const DeviceImage& input, const DeviceImage& output,
               Size weights, Border border)
{
    const Program program = recorder.program("filter/holes.cl");
    const Grid grid = program.itemsOver(input.shape.samples());
    const auto isNear = recorder.tileBuffer<std::uint8_t>(input.shape.samples());
    recorder.launch(program, "spreadHolesAcross", grid, hasHoles, input, asVector(input.shape), weights.width, border,
                    isNear);
    recorder.launch(program, "spreadHolesDown", grid, hasHoles, isNear, asVector(input.shape), weights.height, border,
                    output);
}

} // namespace

bool transformPays(const Tile& tile, Size weights)
{
    const Size size = tile.isOnly ? tile.picture
                                  : Size{std::min(tile.step.width + weights.width, tile.picture.width),
                                         std::min(tile.step.height + weights.height, tile.picture.height)};
    const Shape shape{size.width, size.height};
    // Small tiles mean that memory is too short for the blocks.
    if (std::max(weights.width, weights.height) > longestTransformedWeights ||
        (!tile.isOnly && shape.pixels() < blockSamples))
        return false;
    return (1 + pairsFor(shape, weights)) * workOfPair <
           static_cast<double>(shape.pixels()) * weights.width * weights.height;
}

void convolveByTransform(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const Matrix& weights,
                         Border border)
{
    const Size size{weights.columns, weights.rows};
    std::vector<float> scaled(weights.values.size());
    std::ranges::transform(weights.values, scaled.begin(),
                           [](double weight) { return static_cast<float>(weight / blockSamples); });
    const Program program = recorder.program("filter/fourier.cl", {sampleDefine(input.type)});
    const Program ofFloats = recorder.program("filter/fourier.cl", {sampleDefine(SampleType::Float32)});
    const auto gridFor = [&program](int pairs) { return program.groups(BlockSide / program.shape("LINES"), pairs); };
    const int allPairs = pairsFor(input.shape, size);
    const int atOnce = partsOf(allPairs, partsOf(allPairs, program.shape("PAIRS")));
    const auto roots = directionTable(recorder, BlockSide, -360);
    const auto hasHoles = recorder.filled(1, 0);
    const auto pairs = recorder.tileBuffer<float>(2 * blockSamples * atOnce);
    const auto spectrum = recorder.tileBuffer<float>(2 * blockSamples);

    // The weights are a picture of one block.
    recorder.launch(ofFloats, "transformRows", gridFor(1), recorder.constants<float>(scaled),
                    asVector({size.width, size.height}), Size{1, 1}, Border::Zero, 0, roots, pairs, hasHoles);
    recorder.launch(ofFloats, "makeSpectrum", gridFor(1), pairs, 1, roots, spectrum);
    for (int first = 0; first < allPairs; first += atOnce) {
        const int count = std::min(atOnce, allPairs - first);
        Grid grid = gridFor(count);
        grid.work = count * workOfPair / 3;
        recorder.launch(program, "transformRows", grid, input, asVector(input.shape), size, border, first, roots, pairs,
                        hasHoles);
        recorder.launch(ofFloats, "filterColumns", grid, pairs, count, roots, spectrum);
        recorder.launch(ofFloats, "restoreRows", grid, pairs, asVector(input.shape), size, first, roots, output);
    }
    if (input.type == SampleType::Float32)
        markHoles(recorder, hasHoles, input, output, size, border);
}

} // namespace ocellus
