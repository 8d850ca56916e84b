#include "engine/ops/filter/convolution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ocellus::ops {

std::optional<SeparableWeights> separate(const Matrix& weights)
{
    const auto largest = std::ranges::max_element(weights.values, {}, [](double weight) { return std::abs(weight); });
    if (*largest == 0)
        return std::nullopt;
    const auto pivot = static_cast<int>(largest - weights.values.begin());

    constexpr double floatRounding = 4e-7;
    SeparableWeights factors{Matrix::filled(weights.rows, 1, 0), Matrix::filled(1, weights.columns, 0)};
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

SeparableWeights gaussianFactors(double sigma)
{
    const int radius = gaussianRadius(sigma);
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

int gaussianRadius(double sigma)
{
    return static_cast<int>(std::lround(4 * sigma));
}

} // namespace ocellus::ops
