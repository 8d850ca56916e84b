#include "engine/diagnostics/verify/pixel_tolerance.h"

#include <algorithm>
#include <cmath>

namespace ocellus::verify {
namespace {

using FloatLimits = std::numeric_limits<float>;

/// The range of the finite values in a sample's 3×3 neighbourhood, in its channel.
struct NeighbourRange {
    float min = FloatLimits::infinity();
    float max = -FloatLimits::infinity();
    bool hasMissing = false;

    NeighbourRange(const Image& floats, std::size_t sample)
    {
        const auto [width, height, channels] = floats.shape();
        const auto [y, x] = std::div(static_cast<int>(sample / channels), width);
        for (int v = std::max(y - 1, 0); v <= std::min(y + 1, height - 1); ++v) {
            for (int u = std::max(x - 1, 0); u <= std::min(x + 1, width - 1); ++u)
                add(floats.samples<float>()[(static_cast<std::size_t>(v) * width + u) * channels + sample % channels]);
        }
    }

    void add(float value)
    {
        hasMissing |= !std::isfinite(value);
        min = std::isfinite(value) ? std::min(min, value) : min;
        max = std::isfinite(value) ? std::max(max, value) : max;
    }

    double extent() const { return std::max(double{max} - min, 0.0); }
};

/// The tolerance that applies even to a zero, because an FFT adds a few ULPs of the largest value everywhere. It is
/// capped by the tolerance at the 10th percentile of the magnitudes, so that bright pixels cannot inflate it.
double toleranceFloorOf(std::span<const float> values, double relativeError)
{
    std::vector<float> magnitudes;
    for (const float value : values) {
        if (value != 0 && std::isfinite(value))
            magnitudes.push_back(std::abs(value));
    }
    // A device may flush subnormal numbers to zero, in each term of a sum.
    constexpr double subnormals = 1e6 * FloatLimits::min();
    if (magnitudes.empty())
        return subnormals;
    constexpr double transformError = 16 * FloatLimits::epsilon();
    const auto faint = magnitudes.begin() + std::ssize(magnitudes) / 10;
    std::ranges::nth_element(magnitudes, faint);
    return std::max(std::min(relativeError * *faint, transformError * std::ranges::max(magnitudes)), subnormals);
}

/// The allowed error, in pixels, of the position at which a step samples its input.
double positionErrorOf(ops::SpatialEffect spatialEffect, Shape shape)
{
    constexpr double ofFittedMotion = 0.05; // One matched keypoint more or fewer moves it by hundredths.
    constexpr double ofFloatCoordinates = 4 * FloatLimits::epsilon();
    if (spatialEffect == ops::SpatialEffect::Warp)
        return ofFittedMotion;
    return spatialEffect == ops::SpatialEffect::ShiftInvariant
               ? 0
               : ofFloatCoordinates * std::max(shape.width, shape.height);
}

} // namespace

double errorBetween(float got, float expected)
{
    if (got == expected || (std::isnan(got) && std::isnan(expected)))
        return 0;
    return std::isfinite(got) && std::isfinite(expected) ? std::abs(double{got} - expected)
                                                         : std::numeric_limits<double>::infinity();
}

PixelTolerance::PixelTolerance(const Image& expected, SampleType resultType, ops::Tolerance tolerance,
                               ops::SpatialEffect spatialEffect)
    : expected_(expected.as(SampleType::Float32)), isInteger_(resultType != SampleType::Float32),
      maxOutliers_(static_cast<std::size_t>(tolerance.outliers * static_cast<double>(expected.shape().samples()))),
      allowed_(expected.shape().samples())
{
    if (isInteger_)
        return;
    const std::span<const float> values = expected_.samples<float>();
    const double minTolerance = toleranceFloorOf(values, tolerance.error);
    const double positionError = positionErrorOf(spatialEffect, expected.shape());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isfinite(values[i]))
            continue;
        const double gradient = positionError > 0 ? NeighbourRange(expected_, i).extent() / 2 : 0;
        allowed_[i] = static_cast<float>(std::max(tolerance.error * std::abs(values[i]), minTolerance) +
                                         positionError * gradient);
    }
}

void PixelTolerance::widen(const Image& plain, const Image& dithered)
{
    if (plain.shape() != expected_.shape() || dithered.shape() != expected_.shape())
        return;
    // Random perturbations partly cancel in a sum, while rounding errors may add up.
    const double margin = isInteger_ ? 1 : 16;
    const Image before = plain.as(SampleType::Float32);
    const Image after = dithered.as(SampleType::Float32);
    for (std::size_t i = 0; i < allowed_.size(); ++i) {
        const double change = errorBetween(after.samples<float>()[i], before.samples<float>()[i]);
        allowed_[i] = std::max(allowed_[i], static_cast<float>(isInteger_ ? std::floor(change) : margin * change));
    }
}

bool PixelTolerance::isLikeNeighbours(std::size_t sample, float value) const
{
    const NeighbourRange range(expected_, sample);
    if (std::isfinite(value) != std::isfinite(expected_.samples<float>()[sample]))
        return range.hasMissing && range.min <= range.max;
    return value >= range.min - range.extent() / 2 && value <= range.max + range.extent() / 2;
}

} // namespace ocellus::verify
