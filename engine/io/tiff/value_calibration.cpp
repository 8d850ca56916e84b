#include "engine/io/tiff/value_calibration.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace ocellus::io {
namespace {

double calibrationCurve(const ValueCalibration& calibration, double x, bool isLutInverted)
{
    const auto [a, b, c, d, e] = calibration.coefficients;
    using enum ValueCalibration::Function;
    switch (calibration.function) {
    case Line:
        return a + b * x;
    case Quadratic:
        return a + (b + c * x) * x;
    case Cubic:
        return a + (b + (c + d * x) * x) * x;
    case Quartic:
        return a + (b + (c + (d + e * x) * x) * x) * x;
    case Exponential:
        return a * std::exp(b * x);
    case Power:
        return a * std::pow(x, b);
    case Log:
        return a * (x == 0 ? -1000 : std::log(b * x)); // ImageJ's substitute for minus infinity
    case Rodbard:
        return d + (a - d) / (1 + std::pow(x / c, b));
    case GammaVariate:
        return x > a ? b * std::pow(x - a, c) * std::exp((a - x) / d) : 0;
    case ShiftedLog:
        return a + b * std::log(x - c);
    case InverseRodbard:
        return x >= a && x < d ? c * std::pow((x - a) / (d - x), 1 / b) : 0;
    case ExponentialWithOffset:
        return c + a * std::exp(-b * x);
    case Gaussian:
        return a + (b - a) * std::exp(-0.5 * std::pow((x - c) / d, 2));
    case ExponentialRecovery:
        return c - a * std::expm1(-b * x);
    case OpticalDensity:
        return std::log10(255 / std::max(isLutInverted ? 255 - x : x, 0.5));
    }
    return x;
}

} // namespace

float ValueCalibration::valueOf(double sample, bool isLutInverted) const
{
    const double value = calibrationCurve(*this, sample, isLutInverted);
    if (clipsAtZero && value < 0)
        return 0;
    return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value)
                                                                : std::numeric_limits<float>::quiet_NaN();
}

Image ValueCalibration::apply(const Image& stored, int offset, bool isLutInverted, const Allocator& allocate) const
{
    Image image(stored.shape(), SampleType::Float32, allocate);
    stored.visit([&](const auto samples) {
        const auto [min, max] = std::ranges::minmax(samples);
        const auto first = static_cast<int>(min);
        std::vector<float> table(static_cast<int>(max) - first + 1);
        for (int i = 0; i < std::ssize(table); ++i)
            table[i] = valueOf(first + i + offset, isLutInverted);
        std::ranges::transform(samples, image.samples<float>().begin(),
                               [&](auto sample) { return table[static_cast<int>(sample) - first]; });
    });
    return image;
}

} // namespace ocellus::io
