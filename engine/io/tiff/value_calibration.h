#pragma once

#include "engine/data/image.h"

#include <array>

namespace ocellus::io {

/// ImageJ's calibration function, from a stored 8-bit or 16-bit sample to a measured value.
struct ValueCalibration {
    /// The values match the description's `cf` line.
    enum class Function {
        Line,
        Quadratic,
        Cubic,
        Quartic,
        Exponential,
        Power,
        Log,
        Rodbard,
        GammaVariate,
        ShiftedLog,
        InverseRodbard,
        ExponentialWithOffset,
        Gaussian,
        ExponentialRecovery,
        OpticalDensity = 21,
    };

    Function function = Function::Line;
    std::array<double, 5> coefficients{};
    bool clipsAtZero = false;

    /// NaN where the function has no finite value. Only optical density depends on `isLutInverted`.
    float valueOf(double sample, bool isLutInverted) const;

    /// Returns a float image. `stored` has one integer channel, and `offset` is added to each sample first.
    Image apply(const Image& stored, int offset, bool isLutInverted, const Allocator& allocate) const;
};

} // namespace ocellus::io
