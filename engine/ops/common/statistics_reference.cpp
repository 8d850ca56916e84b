#include "engine/ops/common/statistics_reference.h"

#include "kernels/common/statistics_constants.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <bit>

namespace ocellus::ops::reference {
namespace {

/// Quantiles of absolute values, interpolated within the bins of kernels/common/log_histogram.cl.
class BinnedMagnitudes {
public:
    explicit BinnedMagnitudes(const std::vector<float>& values)
    {
        for (const float value : values) {
            if (std::isfinite(value))
                bins_.push_back(binOf(value));
        }
        std::ranges::sort(bins_);
    }

    float count() const { return static_cast<float>(bins_.size()); }
    float quantile(float fraction) const { return ofRank(fraction * count()); }

    float ofRank(float rank) const
    {
        if (rank <= 0)
            return 0;
        const std::uint32_t bin = bins_[cvCeil(rank) - 1];
        const auto inBin = std::ranges::equal_range(bins_, bin);
        return std::lerp(std::bit_cast<float>(bin << LogBinShift), std::bit_cast<float>((bin + 1) << LogBinShift),
                         (rank - static_cast<float>(inBin.begin() - bins_.begin())) / static_cast<float>(inBin.size()));
    }

    float quantileAbove(float limit, float fraction) const
    {
        const auto below = static_cast<float>(std::ranges::upper_bound(bins_, binOf(limit)) - bins_.begin());
        return below < count() ? ofRank(below + fraction * (count() - below)) : INFINITY;
    }

private:
    static std::uint32_t binOf(float value) { return std::bit_cast<std::uint32_t>(std::abs(value)) >> LogBinShift; }

    std::vector<std::uint32_t> bins_;
};

struct Neighbours {
    float min, low, high, max;

    bool touchPlateau() const { return min == low || max == high; }
};

float clampedAt(const cv::Mat1f& plane, cv::Point pixel)
{
    return plane(std::clamp(pixel.y, 0, plane.rows - 1), std::clamp(pixel.x, 0, plane.cols - 1));
}

/// None if any of them is not finite.
std::optional<Neighbours> neighboursOf(const cv::Mat1f& plane, cv::Point pixel)
{
    const std::array<cv::Point, 8> moves{{{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}};
    std::array<float, 8> values{};
    std::ranges::transform(moves, values.begin(), [&](cv::Point move) { return clampedAt(plane, pixel + move); });
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        return std::nullopt;
    std::ranges::sort(values);
    return Neighbours{values[0], values[2], values[5], values[7]};
}

std::optional<float> cleanStepAt(const Planes& planes, cv::Point pixel, SampleType type)
{
    std::optional<Neighbours> widest;
    for (const cv::Mat1f& plane : planes) {
        const std::optional<Neighbours> own = neighboursOf(plane, pixel);
        if (own && (!widest || own->high - own->low > widest->high - widest->low))
            widest = own;
    }
    const float saturated = withSampleType(
        type, []<typename Sample>(Sample) { return static_cast<float>(std::numeric_limits<Sample>::max()); });
    if (!widest || widest->touchPlateau() || widest->max >= saturated)
        return std::nullopt;
    return widest->high - widest->low;
}

float largestResidualAt(const Planes& planes, cv::Point pixel)
{
    const cv::Matx33f weights(1, -2, 1, -2, 4, -2, 1, -2, 1);
    float largest = 0;
    for (const cv::Mat1f& plane : planes) {
        float sum = 0;
        for (int i = 0; i < 9; ++i)
            sum += weights(i / 3, i % 3) * clampedAt(plane, pixel + cv::Point(i % 3 - 1, i / 3 - 1));
        largest = std::fmax(largest, std::abs(sum));
    }
    return largest;
}

IntensitySample intensitySampleOf(const cv::Mat1f& plane, std::uint32_t i, int lag)
{
    const auto spread = [i](std::uint32_t step, int size) {
        return static_cast<int>(std::uint64_t{i * step} * static_cast<std::uint64_t>(size) >> 32);
    };
    const cv::Point pixel = plane.total() <= IntensitySamples
                                ? cv::Point(static_cast<int>(i) % plane.cols, static_cast<int>(i) / plane.cols)
                                : cv::Point(spread(0xC13FA9A9, plane.cols), spread(0x91E10DA5, plane.rows));
    const float own = plane(pixel);
    const std::optional<Neighbours> near = neighboursOf(plane, pixel);
    if (!near || !std::isfinite(own))
        return {NAN};
    const float margin = maxSampleToSpread * (near->high - near->low);
    IntensitySample sample{std::clamp(own, near->low - margin, near->high + margin), near->min,
                           near->touchPlateau() ? INFINITY : near->max,
                           clampedAt(plane, pixel + (i % 2 == 1 ? cv::Point(lag, 0) : cv::Point(0, lag)))};
    for (int adjacent = 0; adjacent < 9; ++adjacent) {
        const float value = clampedAt(plane, pixel + cv::Point(adjacent % 3 - 1, adjacent / 3 - 1));
        sample.min = std::fmin(sample.min, value);
        sample.max = std::fmax(sample.max, value);
    }
    return sample;
}

float backgroundOf(const std::vector<IntensitySample>& samples, float defaultValue)
{
    std::vector<float> few;
    for (std::size_t i = 0; i < BackgroundSamples; ++i) {
        const float value =
            samples[samples.size() < IntensitySamples ? i * samples.size() / BackgroundSamples : i].value;
        if (!std::isnan(value))
            few.push_back(value);
    }
    std::ranges::sort(few);
    return few.empty() ? defaultValue : few[few.size() / 2];
}

/// `nearby` is signed: it points from the extreme into the range.
bool isSpikeAt(const std::vector<float>& values, float extreme, float nearby)
{
    const auto at = static_cast<float>(std::ranges::count(values, extreme));
    const auto near = static_cast<float>(std::ranges::count_if(values, [=](float value) {
        return value != extreme && (nearby > 0 ? value < extreme + nearby : value > extreme + nearby);
    }));
    return at > spikeToNearby * near && at < maxSpikeFraction * static_cast<float>(values.size());
}

BinnedMagnitudes differencesFrom(float background, std::vector<float> values)
{
    for (float& value : values)
        value -= background;
    return BinnedMagnitudes(values);
}

/// Sets all of `range` but its min and max.
void findInliers(IntensityRange& range, const std::vector<IntensitySample>& samples, float background)
{
    std::vector<float> all;
    std::vector<float> clean;
    float textured = 0;
    for (const IntensitySample& sample : samples) {
        all.push_back(sample.value);
        textured += std::isfinite(sample.max) ? 1 : 0;
        if (sample.min > range.min && sample.max < range.max)
            clean.push_back(sample.value);
    }
    const auto extremesOf = [background](std::vector<float> values) {
        values.push_back(background);
        return std::ranges::minmax(values);
    };
    const bool isNoiseFree = textured <= (1 - noiseFreeFraction) * static_cast<float>(all.size());
    range.sampledMin = extremesOf(isNoiseFree ? all : clean).min;
    range.sampledMax = extremesOf(isNoiseFree ? all : clean).max;
    const float width = range.sampledMax - range.sampledMin;
    range.low = width > 0 ? std::max(range.min, range.sampledMin - width) : range.min;
    range.high = width > 0 ? std::min(range.max, range.sampledMax + width) : range.max;
    if (isNoiseFree || width == 0)
        return;

    std::vector<float> varying = all;
    std::erase(varying, background);
    const float significant = significantDifference * differencesFrom(background, varying).quantile(0.5);
    const float limit =
        outlierToObjects * differencesFrom(background, clean).quantileAbove(significant, objectQuantile);
    range.low = std::max(range.low, background - limit);
    range.high = std::min(range.high, background + limit);

    const float nearby = spikeNeighbourhood * width;
    const auto [lowest, highest] = extremesOf(all);
    if (isSpikeAt(all, highest, -nearby))
        range.high = std::min(range.high, highest - nearby / 2);
    if (isSpikeAt(all, lowest, nearby))
        range.low = std::max(range.low, lowest + nearby / 2);
}

} // namespace

GradientStats gradientStatsOf(const cv::Mat2f& gradients, const Image& original, PixelNoise pixelNoise)
{
    const Planes planes = planesOf(original);
    const auto stride = static_cast<int>(ceilDiv<std::size_t>(gradients.total(), GradientSamples));
    std::array<std::vector<float>, GradientHistograms> values;
    for (int y = 0; y < gradients.rows; ++y) {
        for (int x = y % stride; x < gradients.cols; x += stride) {
            const auto gradient = static_cast<float>(cv::norm(gradients(y, x)));
            if (gradient == 0 || !std::isfinite(gradient))
                continue;
            values[AllGradients].push_back(gradient);
            if (const std::optional<float> step = cleanStepAt(planes, {x, y}, original.type()))
                values[CleanGradients].push_back(std::min(gradient, *step));
            values[Residuals].push_back(largestResidualAt(planes, {x, y}));
        }
    }

    const BinnedMagnitudes all(values[AllGradients]);
    const BinnedMagnitudes clean(values[CleanGradients]);
    const float noise = all.quantile(noiseQuantile) / noiseAtQuantile;
    const float contrast = clean.ofRank(clean.count() - (1 - contrastQuantile) * all.count());
    if (2 * clean.count() < all.count() && contrast < drawingContrastToNoise * noise)
        return {noise, all.quantile(contrastQuantile)};
    const float ofResiduals = BinnedMagnitudes(values[Residuals]).quantile(0.5) / residualToGradientNoise;
    return {noise, std::min(contrast, maxContrastToMedian * clean.quantileAbove(significantGradient * noise, 0.5)),
            pixelNoise == PixelNoise::Measured ? std::min(noise, ofResiduals) : 0};
}

Intensities intensitiesOf(const cv::Mat1f& brightness, int lag)
{
    Intensities found{{.min = std::numeric_limits<float>::max(), .max = std::numeric_limits<float>::lowest()}};
    for (const float value : brightness) {
        if (std::isfinite(value))
            found.range = {std::min(found.range.min, value), std::max(found.range.max, value)};
    }
    for (std::uint32_t i = 0; i < std::min<std::size_t>(brightness.total(), IntensitySamples); ++i)
        found.samples.push_back(intensitySampleOf(brightness, i, lag));
    const float background = backgroundOf(found.samples, found.range.min);
    std::erase_if(found.samples, [](const IntensitySample& sample) { return std::isnan(sample.value); });
    findInliers(found.range, found.samples, background);
    return found;
}

} // namespace ocellus::ops::reference
