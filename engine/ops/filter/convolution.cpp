#include "engine/ops/filter/convolution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ocellus {
namespace {

/// The order in which the kernel reads them: turned by 180°, column by column.
std::vector<float> inKernelOrder(const Matrix& weights)
{
    std::vector<float> ordered;
    for (int column = weights.columns - 1; column >= 0; --column) {
        for (int row = weights.rows - 1; row >= 0; --row)
            ordered.push_back(static_cast<float>(weights.at(row, column)));
    }
    return ordered;
}

} // namespace

std::optional<Factors> separate(const Matrix& weights)
{
    const auto largest = std::ranges::max_element(weights.values, {}, [](double weight) { return std::abs(weight); });
    if (*largest == 0)
        return std::nullopt;
    const auto pivot = static_cast<int>(largest - weights.values.begin());

    constexpr double floatRounding = 4e-7;
    Factors factors{Matrix::filled(weights.rows, 1, 0), Matrix::filled(1, weights.columns, 0)};
    for (int row = 0; row < weights.rows; ++row) {
        factors.column.at(row, 0) = weights.at(row, pivot % weights.columns) / *largest;
        for (int column = 0; column < weights.columns; ++column) {
            factors.row.at(0, column) = weights.at(pivot / weights.columns, column);
            const double product = factors.column.at(row, 0) * factors.row.at(0, column);
            if (std::abs(product - weights.at(row, column)) > floatRounding * std::abs(product))
                return std::nullopt;
        }
    }
    return factors;
}

Factors gaussianFactors(double sigma)
{
    const int radius = gaussianReach(sigma);
    std::vector<double> taps;
    for (int i = -radius; i <= radius; ++i)
        taps.push_back(std::exp(-0.5 * i * i / (sigma * sigma)));
    const double sum = std::reduce(taps.begin(), taps.end());
    for (double& tap : taps)
        tap /= sum;
    return {{2 * radius + 1, 1, taps}, {1, 2 * radius + 1, taps}};
}

Footprint footprintOf(Size weights, Border border)
{
    return {.halo = {weights.width / 2, weights.height / 2}, .wraps = border == Border::Wrap};
}

int gaussianReach(double sigma)
{
    return static_cast<int>(std::lround(4 * sigma));
}

void convolve(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const Matrix& weights,
              Border border)
{
    const std::vector<float> ordered = inKernelOrder(weights);
    // The driver keeps some constant memory for the program's own use, so half is left to it.
    const bool small = ordered.size() * sizeof(float) <= recorder.tuning().constantMemory() / 2;
    const Program program =
        recorder.program("filter/convolve.cl", {sampleDefine(input.type), {"WEIGHTS", small ? "constant" : "global"}});

    const auto [width, height, channels] = input.shape;
    Grid grid = program.plane(partsOf(width, program.shape("LANES")), partsOf(height, program.shape("ROWS")), channels);
    grid.work = static_cast<double>(input.shape.samples()) * static_cast<double>(ordered.size());
    recorder.launch(program, "convolve", grid, input, output, width, height, recorder.constants<float>(ordered),
                    weights.columns, weights.rows, border);
}

void convolve(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const Factors& factors,
              Border border)
{
    const DeviceImage halfway = recorder.image(input.shape);
    convolve(recorder, input, halfway, factors.row, border);
    convolve(recorder, halfway, output, factors.column, border);
}

} // namespace ocellus
