#include "engine/ops/restore/deconvolution.h"
#include "kernels/restore/restore_constants.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>
#include <complex>

namespace ocellus::ops::reference {
namespace {

using Voxel = cv::Vec3i;

/// A volume of doubles.
struct Voxels {
    Voxel size;
    std::vector<double> values;

    explicit Voxels(const Voxel& sides) : size(sides), values(GridSize{sides[0], sides[1], sides[2]}.pixels()) {}

    bool contains(const Voxel& at) const { return at == clamped(at); }
    Voxel clamped(const Voxel& at) const
    {
        return {std::clamp(at[0], 0, size[0] - 1), std::clamp(at[1], 0, size[1] - 1),
                std::clamp(at[2], 0, size[2] - 1)};
    }
    std::size_t indexOf(const Voxel& at) const
    {
        return (static_cast<std::size_t>(at[2]) * size[1] + at[1]) * size[0] + at[0];
    }
    double operator[](const Voxel& at) const { return values[indexOf(clamped(at))]; }
};

Voxels voxelsFrom(const Voxel& size, const std::function<double(const Voxel&)>& function)
{
    Voxels grid(size);
    for (int row = 0; row < size[1] * size[2]; ++row) {
        for (Voxel at(0, row % size[1], row / size[1]); at[0] < size[0]; ++at[0])
            grid.values[grid.indexOf(at)] = function(at);
    }
    return grid;
}

/// Each row of the matrix is one slice.
cv::Mat transformed(const cv::Mat& slices, const Voxel& size, int flags)
{
    cv::Mat result(slices.size(), CV_64FC2);
    for (int z = 0; z < size[2]; ++z)
        cv::dft(slices.row(z).reshape(2, size[1]), result.row(z).reshape(2, size[1]), flags);
    if (size[2] == 1)
        return result;
    cv::dft(result.t(), result, flags | cv::DFT_ROWS);
    return result.t();
}

cv::Mat spectrumOf(const Voxels& grid)
{
    const cv::Mat real = cv::Mat(grid.values).reshape(1, grid.size[2]);
    cv::Mat both;
    cv::merge(std::vector<cv::Mat>{real, cv::Mat::zeros(real.size(), real.type())}, both);
    return transformed(both, grid.size, 0);
}

/// A circular convolution.
Voxels filtered(const Voxels& grid, const cv::Mat& filter, bool isMirrored = false)
{
    cv::Mat product;
    cv::mulSpectrums(spectrumOf(grid), filter, product, 0, isMirrored);
    Voxels result(grid.size);
    cv::extractChannel(transformed(product, grid.size, cv::DFT_INVERSE | cv::DFT_SCALE),
                       cv::Mat(result.values).reshape(1, grid.size[2]), 0);
    return result;
}

int modulo(int index, int period)
{
    return (index % period + period) % period;
}

cv::Mat transferOf(const Psf& psf, const Voxel& size)
{
    Voxels placed(size);
    const Voxel sides(psf.size.width, psf.size.height, psf.size.depth);
    voxelsFrom(sides, [&](const Voxel& tap) {
        const Voxel offset = tap - Voxel(sides[0] / 2, sides[1] / 2, sides[2] / 2);
        return placed.values[placed.indexOf({modulo(offset[0], size[0]), modulo(offset[1], size[1]),
                                             modulo(offset[2], size[2])})] += psf.at(offset[0], offset[1], offset[2]);
    });
    return spectrumOf(placed);
}

struct LevelSample {
    double value, residual;
};

std::vector<LevelSample> levelSamplesOf(const Voxels& image, double saturation)
{
    std::vector<LevelSample> samples;
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(image.values.size(), LevelSamples));
    for (std::uint32_t i = 0; i < count; ++i) {
        // `step` is a fraction in 32 bits, so the product is meant to wrap around.
        const auto along = [&](std::uint32_t step, int axis) {
            return static_cast<int>(std::uint64_t{i * step} * image.size[axis] >> 32U);
        };
        const auto [row, x] = std::div(static_cast<int>(i), image.size[0]);
        const Voxel at = count < LevelSamples ? Voxel(x, row % image.size[1], row / image.size[1])
                                              : Voxel(along(0xD1B54A33, 0), along(0xABC98388, 1), along(0x8CB92BA7, 2));
        std::array<double, 3> medians{};
        double residual = 0;
        for (int down = -1; down <= 1; ++down) {
            std::array three{image[at + Voxel(-1, down, 0)], image[at + Voxel(0, down, 0)],
                             image[at + Voxel(1, down, 0)]};
            residual += (down == 0 ? -2 : 1) * (three[0] - 2 * three[1] + three[2]) / 6;
            std::ranges::sort(three);
            medians.at(down + 1) = three[1];
        }
        std::ranges::sort(medians);
        if (std::isfinite(residual) && medians[1] < saturation)
            samples.push_back({medians[1], std::abs(residual)});
    }
    return samples;
}

DeconvolutionLevels levelsOf(const Voxels& image, const Deconvolution::Request& request)
{
    double top = -FLT_MAX;
    for (const double value : image.values)
        top = std::isfinite(value) ? std::max(top, value) : top;
    const auto tiny = static_cast<float>(std::max(pedestalToMax * top, 1e-20));
    if (request.method == Deconvolution::Method::Plain)
        return {.saturation = INFINITY, .pedestal = tiny, .start = tiny, .rounds = request.rounds};

    const double power = std::exp2(std::floor(std::log2(std::max(top, 1.0))) + 1);
    const double saturation =
        top >= minSaturation && (top >= minSaturationFraction * power || top == power - 1) ? top : INFINITY;
    std::vector<LevelSample> samples = levelSamplesOf(image, saturation);
    const auto quantile = [&](float fraction, double LevelSample::*member) {
        std::ranges::sort(samples, {}, member);
        return samples.empty()
                   ? 0
                   : samples[static_cast<std::size_t>(fraction * static_cast<float>(samples.size() - 1))].*member;
    };
    const double cap = maxResidualToMedian * quantile(0.5F, &LevelSample::residual);
    const double low = quantile(lowQuantile, &LevelSample::value);
    const double dark = quantile(darkQuantile, &LevelSample::value);
    const double range = quantile(highQuantile, &LevelSample::value) - low;
    cv::Vec3d sums;
    for (const auto [value, residual] : samples)
        sums += value <= dark ? cv::Vec3d(1, 0, std::sqrt(std::min(residual, cap))) : cv::Vec3d();
    const double noise = std::pow(sums[2] / std::max(sums[0], 1.0), 2) / rootMeanOfNormal;
    const bool hasBackground = dark - low <= backgroundToNoise * noise + backgroundToRange * range;
    const double background =
        hasBackground ? quantile(offsetQuantile, &LevelSample::value) : low - offsetMargin * range;
    const double offset = request.offset >= 0 ? request.offset : std::max(background, 0.0);

    const double base = std::max(offset, hasBackground ? dark : 0) + signalToNoise * noise;
    sums = {};
    for (const auto [value, residual] : samples) {
        if (value > base)
            sums +=
                (value - base) * cv::Vec3d(1, value - offset,
                                           std::sqrt(std::min(residual, cap + maxResidualToSignal * (value - offset))));
    }
    const double signal = sums[0] > 0 ? sums[1] / sums[0] : std::max<double>(noise, tiny);
    const double ratio = sums[0] > 0 ? std::pow(sums[2] / sums[0], 2) / rootMeanOfNormal / signal : 1;
    const double smoothing = request.method == Deconvolution::Method::Wiener
                                 ? std::max<double>(std::pow(ratio / gradientToSignal, 2), minWienerWeight)
                                 : std::min<double>(smoothingToNoise * ratio, maxSmoothing);
    const int rounds =
        std::clamp<int>(cvRound(roundsPerRootOfSnr / std::sqrt(std::max(ratio, 1e-6))), MinRounds, MaxRounds);
    const auto narrowed = [](double value) { return static_cast<float>(value); };
    return {narrowed(offset),
            narrowed(noise),
            narrowed(saturation) - narrowed(offset),
            narrowed(pedestalToNoise * noise + tiny),
            narrowed(startToNoise * noise + startToSignal * signal),
            request.smoothing >= 0 ? request.smoothing : narrowed(smoothing),
            request.rounds >= 0 ? request.rounds : rounds};
}

double withoutDefect(const Voxels& image, const Voxel& at, double sharpness, double noise)
{
    std::vector<double> around;
    for (int i = 0; i < 9; ++i) {
        if (const Voxel other = at + Voxel(i % 3 - 1, i / 3 - 1, 0);
            i != 4 && image.contains(other) && std::isfinite(image[other]))
            around.push_back(image[other]);
    }
    if (around.size() < 3 || std::isinf(sharpness))
        return image[at];
    const auto [min, max] = std::ranges::minmax(around);
    const double margin = defectToPointSource * sharpness * (max - min) + defectToNoise * noise;
    return image[at] > max + margin || image[at] < min - margin ? cv::mean(around)[0] : image[at];
}

/// The divergence of the gradient's direction.
Voxels curvatureOf(const Voxels& estimate, double zWeight, double softening)
{
    const std::array steps{Voxel(1, 0, 0), Voxel(0, 1, 0), Voxel(0, 0, 1)};
    const cv::Vec3d weights(1, 1, zWeight);
    const auto directionAt = [&](const Voxel& at) {
        const cv::Vec3d gradient =
            cv::Vec3d(estimate[at + steps[0]] - estimate[at], estimate[at + steps[1]] - estimate[at],
                      estimate[at + steps[2]] - estimate[at])
                .mul(weights);
        return gradient.mul(weights) /
               std::sqrt(gradient.dot(gradient) + std::pow(softening * estimate[at], 2) + FLT_MIN);
    };
    return voxelsFrom(estimate.size, [&](const Voxel& at) {
        double divergence = cv::sum(directionAt(at))[0];
        for (int axis = 0; axis < 3; ++axis)
            divergence -= at[axis] > 0 ? directionAt(at - steps.at(axis))[axis] : 0;
        return divergence;
    });
}

/// One channel's estimate and its blur, without their margins.
struct Restored {
    Voxels estimate, predicted;
};

Restored richardsonLucy(const Deconvolution& how, const Psf& psf, const Voxel& margin, const Voxels& observed,
                        const DeconvolutionLevels& levels)
{
    const Voxel size = observed.size + 2 * margin;
    const cv::Mat transfer = transferOf(psf, size);
    const Voxels start =
        voxelsFrom(size, [&](const Voxel& at) { return std::fmax(observed[at - margin], levels.start); });
    Voxels estimate = start;
    Voxels current = start;
    for (int round = 0; round < levels.rounds; ++round) {
        const Voxels predicted = filtered(current, transfer);
        const Voxels residual = voxelsFrom(size, [&](const Voxel& at) {
            const double seen = observed.contains(at - margin) ? observed[at - margin] : NAN;
            const double expected = std::max(predicted[at], 0.0);
            return std::isnan(seen) || (static_cast<float>(seen) >= levels.saturation && expected > seen)
                       ? 0
                       : (seen - expected) / (expected + levels.pedestal);
        });
        const Voxels correction = filtered(residual, transfer, true);
        const Voxels curvature =
            curvatureOf(current, how.zWeight, 2 * levels.smoothing * (2 + how.zWeight * how.zWeight));
        const double momentum = how.request.method == Deconvolution::Method::Plain ? 0 : round / (round + 2.0);
        for (std::size_t i = 0; i < current.values.size(); ++i) {
            const double spread = std::min((start.values[i] + levels.noise) / current.values[i], 1.0);
            const double updated = current.values[i] * std::max(1 + correction.values[i], 0.0) *
                                   (1 + levels.smoothing * spread * spread * curvature.values[i]);
            current.values[i] =
                std::max(updated + momentum * (updated - estimate.values[i]), minExtrapolation * updated);
            estimate.values[i] = updated;
        }
    }
    const auto inside = [&](const Voxels& grid) {
        return voxelsFrom(observed.size, [&](const Voxel& at) { return grid[at + margin]; });
    };
    return {inside(estimate), inside(filtered(estimate, transfer))};
}

/// An image and its mirror image make one period, which is the reflecting border exactly.
Restored wiener(const Deconvolution& how, const Psf& psf, const Voxels& observed, const DeconvolutionLevels& levels)
{
    const int repeats = how.wraps ? 1 : 2;
    const Voxel size = observed.size.mul({repeats, repeats, psf.size.depth > 1 ? repeats : 1});
    const Voxels period = voxelsFrom(size, [&](const Voxel& at) {
        const auto folded = [&](int axis) { return std::min(at[axis], 2 * observed.size[axis] - 1 - at[axis]); };
        return observed[{folded(0), folded(1), folded(2)}];
    });
    cv::Mat filter = transferOf(psf, size);
    const double alongZ = psf.size.depth > 1 ? how.zWeight * how.zWeight : 0;
    voxelsFrom(size, [&](const Voxel& at) {
        const auto power = [&](int axis) { return 2 - 2 * std::cos(2 * std::numbers::pi * at[axis] / size[axis]); };
        auto& transfer = filter.at<std::complex<double>>(at[2], at[1] * size[0] + at[0]);
        transfer = std::conj(transfer) /
                   std::max<double>(std::norm(transfer) + levels.smoothing * (power(0) + power(1) + alongZ * power(2)),
                                    FLT_EPSILON);
        return 0;
    });
    const Voxels restored = filtered(period, filter);
    return {voxelsFrom(observed.size, [&](const Voxel& at) { return restored[at]; }), observed};
}

Voxels restoredChannel(const Deconvolution& how, const Psf& psf, const Voxel& margin, const Voxels& image)
{
    const DeconvolutionLevels levels = levelsOf(image, how.request);
    const bool isWiener = how.request.method == Deconvolution::Method::Wiener;
    const double sharpness = how.request.method == Deconvolution::Method::Plain ? INFINITY : psf.sharpness();
    const Voxels observed = voxelsFrom(image.size, [&](const Voxel& at) -> double {
        const auto value = static_cast<float>(withoutDefect(image, at, sharpness, levels.noise));
        const float missing = isWiener ? 0 : NAN;
        return std::isfinite(value) ? std::max(value - levels.offset, -levels.pedestal) : missing;
    });
    const Restored restored =
        isWiener ? wiener(how, psf, observed, levels) : richardsonLucy(how, psf, margin, observed, levels);

    cv::Vec2d totals;
    for (std::size_t i = 0; i < observed.values.size(); ++i) {
        const double seen = observed.values[i];
        totals += cv::Vec2d(seen < levels.saturation ? seen : std::fmax(seen, restored.predicted.values[i]),
                            std::max<double>(restored.estimate.values[i], -levels.offset));
    }
    const double scale = how.isRescaled() && totals[0] > 0 && totals[1] > 0
                             ? std::min<double>(totals[0] / totals[1], maxIntensityScale)
                             : 1;
    return voxelsFrom(image.size, [&](const Voxel& at) {
        return std::isfinite(image[at])
                   ? std::max(levels.offset + scale * std::max<double>(restored.estimate[at], -levels.offset), 0.0)
                   : NAN;
    });
}

} // namespace

std::vector<Image> deconvolve(const Deconvolution& how, std::span<const Image> slices)
{
    const Shape shape = slices.front().shape();
    Voxel margin;
    for (const Psf& psf : how.psfs)
        margin = how.wraps ? margin
                           : Voxel(std::max(margin[0], psf.size.width / 2), std::max(margin[1], psf.size.height / 2),
                                   std::max(margin[2], psf.size.depth / 2));
    std::vector<Image> restored(slices.size());
    std::ranges::generate(restored, [shape] { return Image(shape, SampleType::Float32); });
    for (int channel = 0; channel < shape.channels; ++channel) {
        const Voxels image = voxelsFrom({shape.width, shape.height, static_cast<int>(slices.size())},
                                        [&](const Voxel& at) { return slices[at[2]].at(at[0], at[1], channel); });
        const Voxels sharp = restoredChannel(how, how.psfs.at(channel), margin, image);
        for (std::size_t i = 0; i < sharp.values.size(); ++i)
            restored[i / shape.pixels()].samples<float>()[i % shape.pixels() * shape.channels + channel] =
                static_cast<float>(sharp.values[i]);
    }
    return restored;
}

} // namespace ocellus::ops::reference
