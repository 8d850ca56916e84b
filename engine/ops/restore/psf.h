#pragma once

#include "engine/data/image.h"
#include "engine/data/mask.h"
#include "engine/data/pixel_size.h"

#include <vector>

namespace ocellus::ops {

/// A point spread function. Its centre is at half its size, rounded down, as for the weights of `convolve`.
struct Psf {
    static constexpr int maxSide = 255;

    GridSize size;
    std::vector<float> values; ///< In reading order

    Psf() = default;
    explicit Psf(GridSize sides) : size(sides), values(sides.pixels()) {}

    /// One channel of a stack; the mean of all if it is unset.
    static Psf of(std::span<const Image> slices, std::optional<int> channel);

    /// Calls `function(x, y, z)` with each voxel's offset from the centre.
    static Psf sampled(GridSize size, const std::function<double(int x, int y, int z)>& function);

    /// By the offset from the centre. Zero outside.
    float at(int x, int y, int z) const;

    /// The slice with the peak.
    Psf focalPlane() const;

    /// For voxels that are that many times as large, along x, y and z.
    Psf resampled(std::array<double, 3> factors) const;

    /// Without negative values and empty margins, at most maxSide wide, and with a sum of 1. Throws if nothing, or too
    /// little, is left.
    Psf normalised() const;

    /// The peak divided by its brightest neighbour in the slice. A point source stands out from its neighbours by at
    /// most about that many times their range.
    float sharpness() const;
};

/// `sigmaZ` is 0 for a plane.
Psf gaussianPsf(double sigma, double sigmaZ);
Psf discPsf(double radius);
Psf motionPsf(double length, double degrees);

/// A microscope's objective and light.
struct Microscope {
    double aperture = 1, refractiveIndex = 1;
    double wavelength = 0.5; ///< In micrometres
    bool isConfocal = false;
};

/// By the scalar Debye integral, with no aberration. It reaches at most `slices` - 1 above and below the focus.
Psf opticalPsf(const Microscope& microscope, const PixelSize& voxel, int slices);

/// Finds the isolated beads of typical brightness, and averages them about their centres. Throws if there are none.
Psf averageOfBeads(const Psf& stack);

} // namespace ocellus::ops
