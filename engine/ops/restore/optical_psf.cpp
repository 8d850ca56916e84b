// The point spread function of an ideal objective: the scalar form of Richards and Wolf, "Electromagnetic diffraction
// in optical systems II" (1959).

#include "engine/ops/restore/psf.h"

#include <opencv2/core.hpp>

#include <cmath>

namespace ocellus::ops {
namespace {

/// The intensity at each defocus (rows) and distance from the axis (columns), in steps of those lengths.
cv::Mat1d intensityTable(const Microscope& microscope, double wavelength, cv::Size size, cv::Point2d steps)
{
    const double wavenumber = 2 * std::numbers::pi * microscope.refractiveIndex / wavelength;
    const double halfAngle = std::asin(microscope.aperture / microscope.refractiveIndex);
    const double phaseRange =
        wavenumber * (size.width * steps.x * std::sin(halfAngle) + size.height * steps.y * (1 - std::cos(halfAngle)));
    const auto angles = static_cast<int>(std::clamp(phaseRange / 2, 32.0, 512.0));

    cv::Mat1d bessels(angles, size.width);
    cv::Mat1d cosines(size.height, angles);
    cv::Mat1d sines(size.height, angles);
    for (int i = 0; i < angles; ++i) {
        const double angle = halfAngle * (i + 0.5) / angles;
        for (int r = 0; r < size.width; ++r)
            bessels(i, r) =
                std::sqrt(std::cos(angle)) * std::sin(angle) * j0(wavenumber * r * steps.x * std::sin(angle));
        for (int z = 0; z < size.height; ++z) {
            cosines(z, i) = std::cos(wavenumber * z * steps.y * std::cos(angle));
            sines(z, i) = std::sin(wavenumber * z * steps.y * std::cos(angle));
        }
    }
    const cv::Mat1d real = cosines * bessels;
    const cv::Mat1d imaginary = sines * bessels;
    return real.mul(real) + imaginary.mul(imaginary);
}

} // namespace

Psf opticalPsf(const Microscope& microscope, const PixelSize& voxel, int slices)
{
    const auto [aperture, index, wavelength, isConfocal] = microscope;
    const double airyRadius = 0.61 * wavelength / aperture;
    const double focalDepth = wavelength / (index - std::sqrt(index * index - aperture * aperture));
    const double spacing = voxel.z.value_or(1);
    const double pixel = std::min(voxel.x, voxel.y);

    // Out of focus, a widefield image keeps all of its light, in a cone. A confocal one loses it.
    constexpr double maxRadius = 63;
    const auto layers =
        static_cast<int>(std::min({std::ceil((isConfocal ? 2 : 8) * focalDepth / spacing), slices - 1.0, maxRadius}));
    const double cone = isConfocal ? 0 : layers * spacing * std::tan(std::asin(aperture / index));
    const auto radius =
        static_cast<int>(std::min(std::ceil(((isConfocal ? 3 : 8) * airyRadius + cone) / pixel), maxRadius));

    // A pixel integrates the light over its area.
    const int subsamples = static_cast<int>(std::clamp(std::ceil(4 * pixel / airyRadius), 2.0, 8.0));
    const cv::Point2d steps(pixel / (2 * subsamples), spacing);
    const cv::Size size(static_cast<int>(std::hypot(voxel.x, voxel.y) * (radius + 1) / steps.x) + 2, layers + 1);
    cv::Mat1d table = intensityTable(microscope, wavelength, size, steps);
    constexpr double excitationToEmission = 0.93; // A typical Stokes shift
    if (isConfocal)
        table = table.mul(intensityTable(microscope, excitationToEmission * wavelength, size, steps));
    table /= table(0, 0);

    const Psf quadrant = Psf::sampled({2 * radius + 1, 2 * radius + 1, 2 * layers + 1}, [&](int x, int y, int z) {
        double sum = 0;
        for (int i = 0; x >= 0 && y >= 0 && z >= 0 && i < subsamples * subsamples; ++i) {
            const auto [row, column] = std::div(i, subsamples);
            const double position = std::hypot((x + (column + 0.5) / subsamples - 0.5) * voxel.x,
                                               (y + (row + 0.5) / subsamples - 0.5) * voxel.y) /
                                    steps.x;
            sum += std::lerp(table(z, static_cast<int>(position)), table(z, static_cast<int>(position) + 1),
                             position - std::floor(position));
        }
        return sum;
    });
    return Psf::sampled(quadrant.size,
                        [&](int x, int y, int z) { return quadrant.at(std::abs(x), std::abs(y), std::abs(z)); });
}

} // namespace ocellus::ops
