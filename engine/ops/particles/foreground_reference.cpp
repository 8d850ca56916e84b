#include "engine/ops/particles/particles_reference.h"
#include "kernels/particles/particle_constants.h"

#include <opencv2/core.hpp>

#include <cfloat>
#include <numeric>

namespace ocellus::ops::particles::reference {
namespace {

/// The mean of a block's finite samples, and the mean square difference of neighbours in its rows. NaN if it has none.
cv::Vec2d blockAt(const Plane& plane, Voxel corner)
{
    cv::Vec2d sums;
    int count = 0;
    for (int i = 0; i < MeanBlockSide * MeanBlockSide; ++i) {
        const Voxel at = corner + Voxel(i % MeanBlockSide, i / MeanBlockSide, 0);
        if (!plane.contains(at) || !std::isfinite(plane[at]))
            continue;
        const double step = at.x > corner.x ? plane[at] - plane[at - Voxel(1, 0, 0)] : 0;
        sums += cv::Vec2d(plane[at], std::isfinite(step) ? step * step : 0);
        ++count;
    }
    return count > 0 ? sums / count : cv::Vec2d(NAN, NAN);
}

/// Replaces each cell by `combine` of the finite ones within the radius, first along rows and then along columns.
template <typename Combine>
Plane filteredCells(Plane cells, int radius, Combine combine)
{
    for (const Voxel axis : axesOf(cells.size)) {
        cells = Plane::generate(cells.size, [&](Voxel at) {
            std::vector<float> window;
            for (int offset = -radius; offset <= radius; ++offset)
                window.push_back(cells.nearest(at + offset * axis));
            std::erase(window, INFINITY);
            return window.empty() ? INFINITY : combine(window);
        });
    }
    return cells;
}

/// A channel's background for one polarity. Its values are multiplied by that polarity's sign.
class Envelope {
public:
    Envelope(const Plane& plane, float sign)
        : grid_(CellGrid::of(plane.size)), cells_({grid_.across, grid_.down}, INFINITY)
    {
        Voxels<cv::Vec3d> totals(cells_.size);
        plane.forEach([&](Voxel at) {
            const cv::Vec2d block =
                at.x % MeanBlockSide == 0 && at.y % MeanBlockSide == 0 ? blockAt(plane, at) : cv::Vec2d(NAN, NAN);
            if (std::isnan(block[0]))
                return;
            const Voxel cell(at.x / MeanBlockSide / grid_.side, at.y / MeanBlockSide / grid_.side, 0);
            cells_[cell] = std::min(cells_[cell], static_cast<float>(sign * block[0]));
            totals[cell] += cv::Vec3d(sign * block[0], block[1], 1);
        });
        cells_ = filteredCells(filteredCells(cells_, grid_.radius, std::ranges::min), grid_.radius, std::ranges::max);
        cells_ = filteredCells(cells_, grid_.radius / 2, [](const std::vector<float>& window) {
            return std::reduce(window.begin(), window.end()) / static_cast<float>(window.size());
        });

        cv::Vec2d level;
        cells_.forEach([&](Voxel cell) {
            if (const cv::Vec3d total = totals[cell]; total[2] > 0) {
                const double own = std::abs(total[0] / total[2] - cells_[cell]);
                gap += own;
                squaredGap += own * own;
                texture += total[1] / total[2];
                level += cv::Vec2d(cells_[cell], 1);
            }
        });
        std::ranges::replace(cells_.values, INFINITY, static_cast<float>(level[0] / std::max(level[1], 1.0)));
    }

    double at(Voxel pixel) const
    {
        const double x = (pixel.x + 0.5) / (grid_.side * MeanBlockSide) - 0.5;
        const double y = (pixel.y + 0.5) / (grid_.side * MeanBlockSide) - 0.5;
        const auto inRow = [&](int row) {
            return std::lerp(cells_.nearest({cvFloor(x), row, 0}), cells_.nearest({cvFloor(x) + 1, row, 0}),
                             x - std::floor(x));
        };
        return std::lerp(inRow(cvFloor(y)), inRow(cvFloor(y) + 1), y - std::floor(y));
    }

    double gap = FLT_MIN, squaredGap = 0; ///< Sums of the cells' distances from it
    double texture = FLT_MIN;

private:
    CellGrid grid_;
    Plane cells_;
};

/// One channel with both of its envelopes.
struct Candidate {
    Candidate(std::span<const Image> slices, int index)
        : channel(index), plane(channelOf(slices, index)), lower(plane, 1), upper(plane, -1)
    {
        plane.forEach([this](Voxel at) {
            if (!std::isfinite(plane[at]))
                plane[at] = static_cast<float>(brightness() >= 0 ? lower.at(at) : -upper.at(at));
        });
    }

    double merit() const { return std::min(lower.squaredGap, upper.squaredGap) / lower.texture; }
    double brightness() const { return std::log(upper.gap / lower.gap); }

    int channel;
    Plane plane;
    Envelope lower, upper;
};

double roundedLog(double value, int perOctave)
{
    return (std::floor(perOctave * std::log2(value)) + 0.5) / perOctave;
}

/// One pixel that is not flat. Its gradient and heights are rounded logarithms.
struct EdgeSample {
    double gradient, bright, dark, curvature;
};

std::vector<EdgeSample> sampleEdges(const Plane& fine, const Candidate& chosen, Spacing spacing)
{
    const auto stride = static_cast<int>(ceilDiv<std::size_t>(fine.size.pixels(), EdgeSamples));
    std::vector<EdgeSample> samples;
    fine.forEach([&](Voxel at) {
        const double gradient = at.x % stride == (at.y + at.z) % stride ? gradientAt(fine, at, spacing) : 0;
        if (gradient <= flatGradient * std::abs(fine[at]))
            return;
        const double x = (fine.nearest(at + Voxel(1, 0, 0)) - fine.nearest(at - Voxel(1, 0, 0))) / 2;
        const double y = (fine.nearest(at + Voxel(0, 1, 0)) - fine.nearest(at - Voxel(0, 1, 0))) / 2;
        const auto [xx, yy, xy] = hessianAt(fine, at);
        const double curvature =
            x == 0 && y == 0 ? 0 : (2 * xy * x * y - xx * y * y - yy * x * x) / std::pow(std::hypot(x, y), 3);
        samples.push_back({roundedLog(gradient, BinsPerOctave),
                           roundedLog(std::max(fine[at] - chosen.lower.at(at), gradient), LogSteps),
                           roundedLog(std::max(-fine[at] - chosen.upper.at(at), gradient), LogSteps),
                           std::trunc(double{CurvatureSteps} * std::clamp(curvature / maxCurvature, -1.0, 1.0))});
    });
    return samples;
}

/// Leaves out the threshold, which is only reported.
Levels levelsOf(std::vector<EdgeSample> samples, double brightness, Polarity polarity)
{
    if (samples.empty())
        return {.noise = FLT_MIN};
    std::ranges::sort(samples, {}, &EdgeSample::gradient);
    const double rank = noiseQuantile * static_cast<double>(samples.size());
    const double middle = samples[static_cast<std::size_t>(std::ceil(rank)) - 1].gradient;
    const auto bin = std::ranges::equal_range(samples, middle, {}, &EdgeSample::gradient);
    const double within = (rank - static_cast<double>(bin.begin() - samples.begin())) / static_cast<double>(bin.size());
    const double noise = std::exp2(middle + (within - 0.5) / double{BinsPerOctave}) / noiseAtQuantile;

    cv::Vec6d sums;
    for (const auto& [gradient, bright, dark, curvature] : samples)
        sums += std::pow(std::clamp(std::exp2(gradient) / noise - clearEdgeToNoise, 0.0, 1e9), 2) *
                cv::Vec6d(1, gradient, bright, dark, curvature, std::abs(curvature));
    const bool seemsBright = sums[4] / (sums[5] + FLT_MIN) + envelopeWeight * brightness >= 0;
    const bool isBright = polarity == Polarity::Auto ? seemsBright : polarity == Polarity::Bright;
    const auto meanOf = [&](int index) {
        return sums[0] > 0 ? static_cast<float>(std::exp2(sums[index] / sums[0])) : INFINITY;
    };
    return {isBright ? 1.0F : -1.0F, static_cast<float>(noise), meanOf(isBright ? 2 : 3), meanOf(1)};
}

Shading shadingOf(const Candidate& chosen, const Segmentation& settings)
{
    const Plane fine = blurred(chosen.plane, settings.spacing, fineSigma);
    const Plane coarse = blurred(chosen.plane, settings.spacing, coarseSigma);
    const Levels levels = levelsOf(sampleEdges(fine, chosen, settings.spacing), chosen.brightness(), settings.polarity);
    const double faint = std::max(faintDetailToNoise * levels.noise, faintDetailToLevel * levels.level);
    const Envelope& background = levels.sign > 0 ? chosen.lower : chosen.upper;
    const auto heightAt = [&](Voxel at) {
        const double detail = fine[at] - coarse[at];
        const double kept = detail * detail / (detail * detail + faint * faint);
        return static_cast<float>(levels.sign * (coarse[at] + kept * detail) - background.at(at));
    };
    return {Plane::generate(fine.size, heightAt), levels,
            Plane::generate(fine.size, [&](Voxel at) { return levels.sign * (fine[at] - chosen.plane[at]); })};
}

Binary foregroundOf(const Shading& shading, Spacing spacing)
{
    const Plane& heights = shading.heights;
    const Levels levels = shading.levels;
    Plane weights(heights.size);
    Plane suggestions(heights.size);
    heights.forEach([&](Voxel at) {
        const double gradient = gradientAt(heights, at, spacing);
        const double height = std::max(heights[at], 0.0F);
        const double weight = std::pow(
            std::max(gradient - faintEdgeToNoise * levels.noise, 0.0) / (height + dimmestToLevel * levels.level), 1.25);
        weights[at] = static_cast<float>(weight);
        suggestions[at] = static_cast<float>(weight * (height - outwardShift * gradient) / levels.level);
    });
    const auto pooled = [&](const Plane& plane) {
        const Plane near = blurred(plane, spacing, nearSigma);
        const Plane far = blurred(plane, spacing, farSigma);
        return Plane::generate(plane.size,
                               [&](Voxel at) { return near[at] + farEdgeWeight * far[at] + typicalLevelWeight; });
    };
    weights = pooled(weights);
    suggestions = pooled(suggestions);
    return Binary::generate(heights.size, [&](Voxel at) {
        const double threshold = std::max({thresholdToLevel * suggestions[at] / weights[at] * levels.level,
                                           minThresholdToLevel * levels.level, minThresholdToNoise * levels.noise});
        const auto [xx, yy, xy] = hessianAt(heights, at);
        const double valley = (xx + yy) / 2 + std::hypot((xx - yy) / 2, xy);
        const double margin = darkDetailToNoise * levels.noise + darkDetailToLevel * levels.level;
        const double sharpened = heights[at] - sharpeningGain * std::max(shading.darkness[at] - margin, 0.0);
        return std::isfinite(levels.level) &&
               sharpened - valleyGain * std::max(valley - valleyToNoise * levels.noise, 0.0) > threshold;
    });
}

} // namespace

Labels segment(std::span<const Image> slices, std::span<const Image> cleaned, const Segmentation& settings)
{
    Candidate chosen(cleaned, settings.channels.first);
    for (int channel = settings.channels.first + 1; channel < settings.channels.stop; ++channel) {
        if (Candidate other(cleaned, channel); other.merit() > chosen.merit())
            chosen = std::move(other);
    }
    const Shading shading = shadingOf(chosen, settings);
    const auto passes = [&, level = static_cast<float>(settings.level.value_or(0))](float value) -> std::uint8_t {
        return settings.polarity == Polarity::Dark ? value <= level : value > level;
    };
    const Binary mask =
        settings.level ? channelOf(slices, chosen.channel).map(passes) : foregroundOf(shading, settings.spacing);
    return regionsOf(settings.fillsHoles ? withHolesFilled(mask) : mask, settings.spacing, shading, settings.rules);
}

} // namespace ocellus::ops::particles::reference
