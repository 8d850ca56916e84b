#include "engine/ops/particles/spot_filter.h"

#include "kernels/particles/spot_constants.h"

#include <complex>
#include <numeric>

namespace ocellus::ops::particles {
namespace {

/// The sum of the products of two centred lists of taps.
double overlapOf(std::span<const double> a, std::span<const double> b)
{
    if (a.size() > b.size())
        std::swap(a, b);
    return std::inner_product(a.begin(), a.end(), b.subspan((b.size() - a.size()) / 2).begin(), 0.0);
}

} // namespace

SpotFilter::SpotFilter(double diameter, Spacing voxel, bool isVolume)
    : spacing(voxel), expectedRadius(static_cast<float>(diameter / 2))
{
    const double sigma = diameter / 2 / std::sqrt(isVolume ? 3 : 2);
    innerSigma = innerToSigma * sigma;
    outerSigma = outerToSigma * sigma;
    for (int i = 0; i < RingPoints; ++i) {
        const std::complex offset =
            std::polar(ringToDiameter * diameter, 2 * std::numbers::pi * i / double{RingPoints});
        ring.push_back({static_cast<int>(std::lround(offset.real())), static_cast<int>(std::lround(offset.imag()))});
    }

    // Of two Gaussians with a sum of 1, over all axes. One of a tiny sigma is a single pixel.
    const auto overlap = [&](double first, double second) {
        const auto along = [&](double step) {
            return overlapOf(gaussianFactors(first / step).row.values, gaussianFactors(second / step).row.values);
        };
        return along(1) * along(1) * (isVolume ? along(voxel.z) : 1);
    };
    const auto responseTo = [&](double width) { return overlap(innerSigma, width) - overlap(outerSigma, width); };
    const double pixel = 1e-6;
    gains = {static_cast<float>(responseTo(sigma) / overlap(sigma, pixel)),
             static_cast<float>(std::sqrt(responseTo(innerSigma) - responseTo(outerSigma))),
             static_cast<float>(responseTo(pixel))};
}

} // namespace ocellus::ops::particles
