#include "engine/stitch/least_squares.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace ocellus::stitch {
namespace {

double dot(std::span<const double> a, std::span<const double> b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The transposed system's product with the weighted number that `numberOf` gives for each equation.
std::vector<double> gathered(std::span<const Equation> equations, std::size_t count,
                             const std::function<double(const Equation&)>& numberOf)
{
    std::vector<double> sums(count);
    for (const Equation& equation : equations) {
        const double weighted = equation.weight * numberOf(equation);
        for (const auto [unknown, factor] : equation.terms)
            sums[unknown] += factor * weighted;
    }
    return sums;
}

} // namespace

double Equation::residualOf(std::span<const double> unknowns) const
{
    double residual = value;
    for (const auto [unknown, factor] : terms)
        residual -= factor * unknowns[unknown];
    return residual;
}

void solveLeastSquares(std::span<const Equation> equations, std::span<double> unknowns)
{
    const std::size_t count = unknowns.size();
    std::vector<double> diagonal(count, 1e-30);
    for (const Equation& equation : equations) {
        for (const auto [unknown, factor] : equation.terms)
            diagonal[unknown] += equation.weight * factor * factor;
    }
    std::vector<double> gradient =
        gathered(equations, count, [&](const Equation& any) { return any.residualOf(unknowns); });
    std::vector<double> direction(count);
    std::vector<double> scaled(count);
    constexpr double converged = 1e-12;
    constexpr int maxRounds = 1000;
    double previous = 1;
    for (int round = 0; round < maxRounds; ++round) {
        std::ranges::transform(gradient, diagonal, scaled.begin(), std::divides());
        const double length = dot(gradient, scaled);
        if (length < converged)
            return;
        for (std::size_t i = 0; i < count; ++i)
            direction[i] = scaled[i] + length / previous * direction[i];
        const std::vector<double> change =
            gathered(equations, count, [&](const Equation& any) { return any.value - any.residualOf(direction); });
        const double step = length / dot(direction, change);
        for (std::size_t i = 0; i < count; ++i) {
            unknowns[i] += step * direction[i];
            gradient[i] -= step * change[i];
        }
        previous = length;
    }
}

} // namespace ocellus::stitch
