#include "engine/ops/restore/psf.h"

#include "engine/base/error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ocellus::ops {
namespace {

std::array<int, 3> sidesOf(GridSize size)
{
    return {size.width, size.height, size.depth};
}

std::array<int, 3> offsetOf(std::size_t index, GridSize size)
{
    const auto row = static_cast<int>(index / size.width);
    return {static_cast<int>(index % size.width) - size.width / 2, row % size.height - size.height / 2,
            row / size.height - size.depth / 2};
}

double sumOf(const Psf& psf)
{
    return std::accumulate(psf.values.begin(), psf.values.end(), 0.0);
}

/// By a triangle filter as wide as the larger of the two voxels.
Psf resampledAlong(const Psf& psf, std::size_t axis, double factor)
{
    std::array sides = sidesOf(psf.size);
    const int radius = sides.at(axis) / 2;
    sides.at(axis) = 2 * static_cast<int>(std::min(std::ceil(radius / factor), 1.0 * Psf::maxSide)) + 1;
    const double reach = std::max(factor, 1.0);
    return Psf::sampled({sides[0], sides[1], sides[2]}, [&](int x, int y, int z) {
        std::array offset{x, y, z};
        const double centre = factor * offset.at(axis);
        double sum = 0;
        const auto last = static_cast<int>(std::min(std::floor(centre + reach), 1.0 * radius));
        for (auto i = static_cast<int>(std::max(std::ceil(centre - reach), -1.0 * radius)); i <= last; ++i) {
            offset.at(axis) = i;
            sum += (1 - std::abs(i - centre) / reach) * psf.at(offset[0], offset[1], offset[2]);
        }
        return sum;
    });
}

} // namespace

Psf Psf::of(std::span<const Image> slices, std::optional<int> channel)
{
    const Shape shape = slices.front().shape();
    Psf psf({shape.width, shape.height, static_cast<int>(slices.size())});
    for (std::size_t z = 0; z < slices.size(); ++z) {
        slices[z].visit([&](auto samples) {
            for (std::size_t i = channel.value_or(0); i < samples.size(); i += channel ? shape.channels : 1)
                psf.values[z * shape.pixels() + i / shape.channels] += static_cast<float>(samples[i]);
        });
    }
    return psf;
}

Psf Psf::sampled(GridSize size, const std::function<double(int, int, int)>& function)
{
    Psf psf(size);
    for (std::size_t i = 0; i < psf.values.size(); ++i)
        psf.values[i] = static_cast<float>(std::apply(function, offsetOf(i, size)));
    return psf;
}

float Psf::at(int x, int y, int z) const
{
    x += size.width / 2;
    y += size.height / 2;
    z += size.depth / 2;
    const bool isInside = x >= 0 && y >= 0 && z >= 0 && x < size.width && y < size.height && z < size.depth;
    return isInside ? values[(static_cast<std::size_t>(z) * size.height + y) * size.width + x] : 0;
}

Psf Psf::focalPlane() const
{
    const int focus = offsetOf(std::ranges::max_element(values) - values.begin(), size)[2];
    return sampled({size.width, size.height}, [&](int x, int y, int /*z*/) { return at(x, y, focus); });
}

Psf Psf::resampled(std::array<double, 3> factors) const
{
    constexpr double negligible = 0.005;
    Psf psf = *this;
    for (std::size_t axis = 0; axis < factors.size(); ++axis) {
        if (std::abs(factors.at(axis) - 1) > negligible)
            psf = resampledAlong(psf, axis, factors.at(axis));
    }
    return psf;
}

Psf Psf::normalised() const
{
    std::array<int, 3> radii{};
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] <= 0)
            continue;
        total += values[i];
        std::ranges::transform(radii, offsetOf(i, size), radii.begin(),
                               [](int radius, int offset) { return std::max(radius, std::abs(offset)); });
    }
    if (!(total > 0))
        throw Error(ErrorKind::Usage, "it is empty: no value is above zero");

    // An even side stays even, so that a function as large as the image still fits its FFT.
    const auto sideFor = [](int radius, int side) { return std::min({2 * radius + 1, side, maxSide}); };
    Psf psf = sampled({sideFor(radii[0], size.width), sideFor(radii[1], size.height), sideFor(radii[2], size.depth)},
                      [this](int x, int y, int z) { return std::max(at(x, y, z), 0.0F); });
    const double kept = sumOf(psf);
    if (constexpr double minKept = 0.9; kept < minKept * total)
        throw Error(ErrorKind::Usage,
                    "{:.0f}% of its light lies outside the central {} pixels, which is the limit. Subtract its "
                    "background, or centre it",
                    100 * (1 - kept / total), maxSide);
    for (float& value : psf.values)
        value = static_cast<float>(value / kept);
    return psf;
}

float Psf::sharpness() const
{
    const auto [x, y, z] = offsetOf(std::ranges::max_element(values) - values.begin(), size);
    float brightest = 0;
    for (int i = 0; i < 9; ++i)
        brightest = std::max(brightest, i == 4 ? 0 : at(x + i % 3 - 1, y + i / 3 - 1, z));
    return brightest > 0 ? at(x, y, z) / brightest : INFINITY;
}

Psf gaussianPsf(double sigma, double sigmaZ)
{
    const auto sideOf = [](double width) {
        return std::min(2 * static_cast<int>(std::lround(4 * width)) + 1, Psf::maxSide);
    };
    return Psf::sampled({sideOf(sigma), sideOf(sigma), sideOf(sigmaZ)}, [=](int x, int y, int z) {
        return std::exp(-0.5 * ((x * x + y * y) / (sigma * sigma) + (z == 0 ? 0 : z * z / (sigmaZ * sigmaZ))));
    });
}

Psf discPsf(double radius)
{
    const int side = 2 * static_cast<int>(std::ceil(radius)) + 1;
    return Psf::sampled({side, side},
                        [=](int x, int y, int /*z*/) { return std::clamp(radius + 0.5 - std::hypot(x, y), 0.0, 1.0); });
}

Psf motionPsf(double length, double degrees)
{
    const int side = 2 * static_cast<int>(std::ceil(length / 2)) + 3;
    const double cosine = std::cos(degrees * degree);
    const double sine = std::sin(degrees * degree);
    return Psf::sampled({side, side}, [=](int x, int y, int /*z*/) {
        const double across = 1 - std::abs(y * cosine - x * sine);
        constexpr double rounding = 1e-9;
        return across > rounding ? across * std::clamp(length / 2 + 0.5 - std::abs(x * cosine + y * sine), 0.0, 1.0)
                                 : 0;
    });
}

} // namespace ocellus::ops
