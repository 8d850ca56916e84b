#include "engine/ops/prepare/level_reference.h"

#include "engine/ops/common/statistics_reference.h"
#include "kernels/prepare/threshold_constants.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace ocellus::ops::reference {
namespace {

/// The inliers of an image, in OtsuBins bins. Its results are in the image's units.
class OtsuHistogram {
public:
    struct Split {
        double level, darkFraction, separation, betweenVariance;
    };

    OtsuHistogram(const cv::Mat1f& values, const IntensityRange& range)
        : low_(range.low), gain_(range.high > range.low ? (OtsuBins - 1) / (range.high - range.low) : 0)
    {
        for (const float value : values) {
            if (range.isInlier(value))
                ++counts_.at(std::min<std::size_t>(std::lround((value - low_) * gain_), OtsuBins - 1));
        }
        for (std::size_t bin = 0; bin < counts_.size(); ++bin)
            total_ += counts_[bin] * cv::Vec3d(1, static_cast<double>(bin), static_cast<double>(bin * bin));
    }

    std::span<const double> counts() const { return counts_; }

    /// A constant image has no foreground.
    float levelAbove(int bin, bool keepsBright) const
    {
        if (gain_ == 0)
            return keepsBright ? low_ : -INFINITY;
        return static_cast<float>(low_ + (bin + 0.5) / gain_);
    }

    double mean() const { return low_ + total_[1] / total_[0] / gain_; }
    double variance() const { return (total_[2] / total_[0] - std::pow(total_[1] / total_[0], 2)) / gain_ / gain_; }

    std::optional<Split> bestSplit(double minLevel = -INFINITY, double maxLevel = INFINITY) const
    {
        std::optional<Split> best;
        cv::Vec2d dark;
        for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
            dark += counts_[bin] * cv::Vec2d(1, static_cast<double>(bin));
            const double level = low_ + (static_cast<double>(bin) + 0.5) / gain_;
            if (dark[0] == 0 || dark[0] == total_[0] || level < minLevel || level > maxLevel)
                continue;
            const double fraction = dark[0] / total_[0];
            const double separation = ((total_[1] - dark[1]) / (total_[0] - dark[0]) - dark[1] / dark[0]) / gain_;
            const Split split{level, fraction, separation, fraction * (1 - fraction) * separation * separation};
            if (!best || split.betweenVariance > best->betweenVariance)
                best = split;
        }
        return best;
    }

private:
    float low_, gain_;
    std::vector<double> counts_ = std::vector<double>(OtsuBins);
    cv::Vec3d total_; ///< The count, and the sums of the bins' numbers and of their squares
};

/// Cohen's kappa between the class of a sample and that of the pixel `lag` away.
double kappaOf(const Intensities& intensities, double level)
{
    cv::Matx22d pairs;
    for (const IntensitySample& sample : intensities.samples) {
        if (intensities.range.isInlier(sample.value) && intensities.range.isInlier(sample.further))
            ++pairs(sample.value > level ? 1 : 0, sample.further > level ? 1 : 0);
    }
    const cv::Vec2d first = pairs * cv::Vec2d(1, 1);
    const cv::Vec2d second = pairs.t() * cv::Vec2d(1, 1);
    const double byChance = first[0] * second[1] + first[1] * second[0];
    return byChance > 0 ? 2 * cv::determinant(pairs) / byChance : 0;
}

bool isPoorlySeparated(const OtsuHistogram::Split& split, double variance, const IntensityRange& range, SampleType type)
{
    const bool isMask = range.min == 0 && range.max == 1;
    return (type != SampleType::Float32 && !isMask && split.separation < maxNoiseCounts) ||
           (std::min(split.darkFraction, 1 - split.darkFraction) >= minNoiseClassFraction &&
            split.betweenVariance <= maxNoiseSeparability * variance);
}

double levelBeyondNoise(const OtsuHistogram& histogram, const Intensities& intensities, bool keepsBright)
{
    const auto& [range, samples] = intensities;
    const double mean = histogram.mean();
    const double far = levelToNoise * std::sqrt(histogram.variance());
    const auto countOnSide = [&, &all = samples](bool isBright) {
        return static_cast<double>(std::ranges::count_if(
            all, [&](const IntensitySample& sample) { return (sample.value - mean) * (isBright ? 1 : -1) > far; }));
    };
    const double opposite = countOnSide(!keepsBright);
    const bool turns =
        opposite > countOnSide(keepsBright) && opposite >= minOppositeFraction * static_cast<double>(samples.size());
    const auto levelOr = [](const std::optional<OtsuHistogram::Split>& split, double defaultValue) {
        return split ? split->level : defaultValue;
    };
    if (keepsBright != turns) {
        return range.sampledMax > mean + far ? levelOr(histogram.bestSplit(mean + far), mean + far)
                                             : std::max(mean + far, (mean + range.max) / 2);
    }
    return range.sampledMin < mean - far ? levelOr(histogram.bestSplit(-INFINITY, mean - far), mean - far)
                                         : std::min(mean - far, (mean + range.min) / 2);
}

} // namespace

float liLevelOf(const Image& input, bool keepsBright)
{
    const cv::Mat1f values = brightnessOf(input);
    const OtsuHistogram histogram(values, intensitiesOf(values).range);
    const auto meanOfBins = [counts = histogram.counts()](int first, int stop) {
        cv::Vec2d sums;
        for (int bin = first; bin < stop; ++bin)
            sums += counts[bin] * cv::Vec2d(bin, 1);
        return sums[1] > 0 ? sums[0] / sums[1] : 0;
    };
    auto split = static_cast<int>(meanOfBins(0, OtsuBins));
    for (int round = 1; round < LiRounds; ++round) {
        const double dark = meanOfBins(0, split + 1);
        const double bright = meanOfBins(split + 1, OtsuBins);
        if (dark > 0 && bright > dark)
            split = static_cast<int>((bright - dark) / (std::log(bright) - std::log(dark)));
    }
    return histogram.levelAbove(split, keepsBright);
}

float triangleLevelOf(const Image& input, bool keepsBright)
{
    const cv::Mat1f values = brightnessOf(input);
    const OtsuHistogram histogram(values, intensitiesOf(values).range);
    constexpr int pooled = OtsuBins / int{TriangleBins};
    std::vector<double> counts(TriangleBins);
    for (int bin = 0; bin < OtsuBins; ++bin)
        counts[bin / pooled] += histogram.counts()[bin];
    auto peak = static_cast<int>(std::ranges::max_element(counts) - counts.begin());
    const bool isMirrored = peak >= TriangleBins / 2;
    if (isMirrored) {
        std::ranges::reverse(counts);
        peak = TriangleBins - 1 - peak;
    }
    const auto depthAt = [&](int bin) {
        return counts[peak] * (TriangleBins - 1 - bin) - counts[bin] * (TriangleBins - 1 - peak);
    };
    int best = peak;
    for (int bin = peak; bin < TriangleBins; ++bin)
        best = counts[bin] > 0 && depthAt(bin) > depthAt(best) ? bin : best;
    return histogram.levelAbove((isMirrored ? TriangleBins - 1 - best : best + 1) * pooled - 1, keepsBright);
}

float otsuLevelOf(const Image& input, bool keepsBright, int lag)
{
    const cv::Mat1f values = brightnessOf(input);
    const Intensities intensities = intensitiesOf(values, lag);
    const OtsuHistogram histogram(values, intensities.range);
    const std::optional<OtsuHistogram::Split> split = histogram.bestSplit();
    if (!split)
        return keepsBright ? intensities.range.high : -INFINITY;
    const bool isNoise = kappaOf(intensities, split->level) <= maxNoiseKappa &&
                         isPoorlySeparated(*split, histogram.variance(), intensities.range, input.type());
    return static_cast<float>(isNoise ? levelBeyondNoise(histogram, intensities, keepsBright) : split->level);
}

} // namespace ocellus::ops::reference
