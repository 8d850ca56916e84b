#include "engine/ops/filter/presets.h"

#include "engine/base/error.h"
#include "engine/base/geometry.h"

#include <algorithm>
#include <cmath>

namespace ocellus::ops {
namespace {

/// A normalised square of odd side that holds `size` pixels, weighted by `cover(x, y)` clamped to 0..1.
template <typename Cover>
Matrix drawn(int size, Cover cover)
{
    const int radius = size / 2;
    Matrix weights = Matrix::filled(2 * radius + 1, 2 * radius + 1, 0);
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x)
            weights.at(y + radius, x + radius) = std::clamp(cover(x, y), 0.0, 1.0);
    }
    return normalised(weights);
}

Matrix motionWeights(int length, double degrees)
{
    const double cosine = std::cos(degrees * degree);
    const double sine = std::sin(degrees * degree);
    return drawn(length, [=](int x, int y) {
        const double along = std::clamp((length + 1) / 2.0 - std::abs(x * cosine + y * sine), 0.0, 1.0);
        return along * (1 - std::abs(y * cosine - x * sine));
    });
}

} // namespace

Matrix presetWeights(Preset preset, int size, double degrees)
{
    switch (preset) {
    case Preset::Box:
        return normalised(Matrix::filled(size, size, 1));
    case Preset::Sharpen:
        return {3, 3, {0, -1, 0, -1, 5, -1, 0, -1, 0}};
    case Preset::SobelX:
        return {3, 3, {1, 0, -1, 2, 0, -2, 1, 0, -1}};
    case Preset::SobelY:
        return {3, 3, {1, 2, 1, 0, 0, 0, -1, -2, -1}};
    case Preset::Laplacian:
        return {3, 3, {0, 1, 0, 1, -4, 1, 0, 1, 0}};
    case Preset::Emboss:
        return {3, 3, {2, 1, 0, 1, 1, -1, 0, -1, -2}};
    case Preset::Motion:
        return motionWeights(size, degrees);
    case Preset::Disc:
        return drawn(size, [size](int x, int y) { return (size + 1) / 2.0 - std::hypot(x, y); });
    }
    return {};
}

Matrix normalised(Matrix weights)
{
    double sum = 0;
    double l1Norm = 0;
    for (const double weight : weights.values) {
        sum += weight;
        l1Norm += std::abs(weight);
    }
    if (std::abs(sum) <= 1e-9 * l1Norm)
        throw Error(ErrorKind::Usage, "normalise cannot be true for weights that sum to zero");
    for (double& weight : weights.values)
        weight /= sum;
    return weights;
}

} // namespace ocellus::ops
