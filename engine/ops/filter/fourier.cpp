#include "engine/ops/filter/fourier.h"

#include "engine/ops/common/directions.h"
#include "kernels/filter/fourier_constants.h"

#include <numeric>

namespace ocellus::ops {
namespace {

constexpr std::size_t blockSamples = std::size_t{BlockSide} * BlockSide;

/// The forward and inverse FFT of a pair of blocks take as long as this many multiply-adds of direct convolution.
constexpr double workOfPair = 600.0 * blockSamples;

int pairsFor(Shape imageSize, Size weights)
{
    return ceilDiv(ceilDiv(imageSize.width, BlockSide + 1 - weights.width) *
                       ceilDiv(imageSize.height, BlockSide + 1 - weights.height) * imageSize.channels,
                   2);
}

std::array<int, 4> asVector(Shape shape)
{
    return {shape.width, shape.height, shape.channels, 0};
}

/// How much the weights amplify rounding errors: the larger of their sum and their L2 norm.
double gainOf(const Matrix& weights)
{
    const std::vector<double>& all = weights.values;
    return std::max(std::abs(std::reduce(all.begin(), all.end())),
                    std::sqrt(std::inner_product(all.begin(), all.end(), all.begin(), 0.0)));
}

/// Offsets from an output pixel to some of its inputs, evenly spaced in the weights' cumulative magnitude.
std::vector<Size> probesOf(const Matrix& weights)
{
    std::vector<double> totals(weights.values.size());
    std::transform_inclusive_scan(weights.values.begin(), weights.values.end(), totals.begin(), std::plus(),
                                  [](double weight) { return std::abs(weight); });
    std::vector<Size> probes;
    for (int i = 0; i < Probes; ++i) {
        const auto tap = std::ranges::lower_bound(totals, totals.back() * (i + 0.5) / int{Probes}) - totals.begin();
        const auto [row, column] = std::div(static_cast<int>(tap), weights.columns);
        probes.push_back({weights.columns / 2 - column, weights.rows / 2 - row});
    }
    return probes;
}

void sumFaintOutputs(opencl::Recorder& recorder, opencl::Buffer<std::uint32_t> flags, const opencl::DeviceImage& input,
                     const opencl::DeviceImage& output, const Matrix& weights, Border border)
{
    const opencl::Program program = recorder.program("filter/direct_sums.cl", {opencl::sampleDefine(input.type)});
    const auto [width, height, channels] = input.shape;
    const Size taps{weights.columns, weights.rows};
    const Shape cells{ceilDiv<int>(width + taps.width - 1, CellSide), ceilDiv<int>(height + taps.height - 1, CellSide),
                      channels};
    const auto isOccupied = recorder.tileBuffer<std::uint8_t>(cells.samples());
    const std::vector<float> rotated(weights.values.rbegin(), weights.values.rend());
    recorder.launch(program, "findOccupiedCells", program.itemsOver(cells.samples()), flags, input,
                    asVector(input.shape), taps, border, isOccupied);
    recorder.launch(program, "sumFaintOutputs", program.groupsOver(Shape{1, height, channels}.samples()), flags, input,
                    asVector(input.shape), recorder.constants<float>(rotated), taps, border, isOccupied, output);
}

void markNan(opencl::Recorder& recorder, opencl::Buffer<std::uint32_t> flags, const opencl::DeviceImage& input,
             const opencl::DeviceImage& output, Size weights, Border border)
{
    const opencl::Program program = recorder.program("filter/holes.cl");
    const opencl::Grid grid = program.itemsOver(input.shape.samples());
    const auto isNear = recorder.tileBuffer<std::uint8_t>(input.shape.samples());
    recorder.launch(program, "spreadNanAlongRows", grid, flags, input, asVector(input.shape), weights.width, border,
                    isNear);
    recorder.launch(program, "spreadNanAlongColumns", grid, flags, isNear, asVector(input.shape), weights.height,
                    border, output);
}

} // namespace

bool isFftFaster(const opencl::Tile& tile, Size weights)
{
    const Size size = tile.isWholeImage ? tile.imageSize
                                        : Size{std::min(tile.step.width + weights.width, tile.imageSize.width),
                                               std::min(tile.step.height + weights.height, tile.imageSize.height)};
    const Shape shape{size.width, size.height};
    // Small tiles mean that there is too little memory for the FFT blocks.
    if (std::max(weights.width, weights.height) > maxFftWeightsSize ||
        (!tile.isWholeImage && shape.pixels() < blockSamples))
        return false;
    return (1 + pairsFor(shape, weights)) * workOfPair <
           static_cast<double>(shape.pixels()) * weights.width * weights.height;
}

void convolveFft(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
                 const Matrix& weights, Border border)
{
    const Size size{weights.columns, weights.rows};
    std::vector<float> scaled(weights.values.size());
    std::ranges::transform(weights.values, scaled.begin(),
                           [](double weight) { return static_cast<float>(weight / blockSamples); });
    const opencl::Program program = recorder.program("filter/fourier.cl", {opencl::sampleDefine(input.type)});
    const opencl::Program ofFloats = recorder.program("filter/fourier.cl", {opencl::sampleDefine(SampleType::Float32)});
    const int panels = BlockSide / program.parameter("LINES");
    const int allPairs = pairsFor(input.shape, size);
    const int atOnce = ceilDiv(allPairs, ceilDiv(allPairs, program.parameter("PAIRS")));
    const auto roots = directionTable(recorder, BlockSide, -360);
    const auto flags = recorder.filledBuffer(FlagCount, 0);
    const auto norms = recorder.tileBuffer<std::array<float, 2>>(std::size_t{MaxNormsPerPanel} * panels * atOnce);
    const auto faintLimits = recorder.tileBuffer<float>(atOnce);
    const auto probes = recorder.constants<Size>(probesOf(weights));
    const double gain = gainOf(weights);
    const double peak = std::abs(std::ranges::max(weights.values, {}, [](double weight) { return std::abs(weight); }));
    const auto pairs = recorder.tileBuffer<float>(2 * blockSamples * atOnce);
    const auto spectrum = recorder.tileBuffer<float>(2 * blockSamples);

    // The weights are transformed as an image of one block.
    recorder.launch(ofFloats, "transformRows", program.groups(panels), recorder.constants<float>(scaled),
                    asVector({size.width, size.height}), Size{1, 1}, Border::Zero, 0, roots, pairs, flags, norms);
    recorder.launch(ofFloats, "makeSpectrum", program.groups(panels), pairs, 1, roots, spectrum);
    for (int first = 0; first < allPairs; first += atOnce) {
        const int count = std::min(atOnce, allPairs - first);
        const auto gridOf = [&](int groups) {
            opencl::Grid grid = program.groups(groups, count);
            grid.work = count * workOfPair / 3;
            return grid;
        };
        recorder.launch(program, "transformRows", gridOf(panels), input, asVector(input.shape), size, border, first,
                        roots, pairs, flags, norms);
        recorder.launch(ofFloats, "filterColumns", gridOf(panels + 1), pairs, count, roots, spectrum, norms,
                        static_cast<float>(gain > 0 ? peak / gain : 0), faintLimits);
        recorder.launch(program, "inverseTransformRows", gridOf(panels), pairs, asVector(input.shape), size, first,
                        roots, input, border, probes, faintLimits, static_cast<float>(gain), output, flags);
    }
    sumFaintOutputs(recorder, flags, input, output, weights, border);
    if (input.type == SampleType::Float32)
        markNan(recorder, flags, input, output, size, border);
}

} // namespace ocellus::ops
