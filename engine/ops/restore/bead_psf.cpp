// Measures a point spread function from an image of beads that are smaller than the resolution.

#include "engine/analysis/statistics.h"
#include "engine/base/error.h"
#include "engine/ops/restore/psf.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::ops {
namespace {

/// A peak, by its offset from the centre of the stack.
struct Bead {
    cv::Point3i voxel;
    float height = 0;
};

float valueAt(const Psf& stack, cv::Point3i voxel)
{
    return stack.at(voxel.x, voxel.y, voxel.z);
}

/// Trilinear.
double valueBetween(const Psf& stack, cv::Point3d position)
{
    const cv::Point3i corner(cvFloor(position.x), cvFloor(position.y), cvFloor(position.z));
    double sum = 0;
    for (int i = 0; i < 8; ++i) {
        const cv::Point3i voxel = corner + cv::Point3i(i % 2, i / 2 % 2, i / 4);
        sum += (1 - std::abs(position.x - voxel.x)) * (1 - std::abs(position.y - voxel.y)) *
               (1 - std::abs(position.z - voxel.z)) * valueAt(stack, voxel);
    }
    return sum;
}

/// Subtracts the background, and returns the sigma of its noise.
float removeBackground(Psf& stack)
{
    std::vector<double> sample;
    for (std::size_t i = 0; i < stack.values.size(); i += stack.values.size() / 100'003 + 1)
        sample.push_back(stack.values[i]);
    const auto background = static_cast<float>(analysis::medianOf(sample));
    for (float& value : stack.values)
        value -= background;
    for (double& value : sample)
        value = std::abs(value - background);
    constexpr float sigmaPerDeviation = 1.4826F;
    return sigmaPerDeviation * static_cast<float>(analysis::medianOf(sample));
}

/// Brightest first. The median of 3×3 pixels removes hot ones.
std::vector<Bead> findPeaks(Psf& stack, float noise)
{
    const auto [width, height, depth] = stack.size;
    cv::Mat1f brightest(height, width, -INFINITY);
    cv::Mat1i focus(height, width, 0);
    for (int z = 0; z < depth; ++z) {
        cv::Mat1f smooth;
        cv::medianBlur(cv::Mat1f(height, width, &stack.values[static_cast<std::size_t>(z) * width * height]), smooth,
                       3);
        cv::GaussianBlur(smooth, smooth, {}, 1);
        focus.setTo(z, smooth > brightest);
        brightest = cv::max(brightest, smooth);
    }
    cv::Mat1f around;
    cv::dilate(brightest, around, cv::Mat1b::ones(5, 5));
    double top = 0;
    cv::minMaxLoc(brightest, nullptr, &top);
    constexpr double minToNoise = 5;
    constexpr double minToTop = 0.1;
    std::vector<cv::Point> pixels;
    cv::findNonZero((brightest == around) & (brightest > std::max(minToNoise * noise, minToTop * top)), pixels);

    std::vector<Bead> peaks;
    for (const cv::Point pixel : pixels) {
        const Bead peak{{pixel.x - width / 2, pixel.y - height / 2, focus(pixel) - depth / 2}, brightest(pixel)};
        const auto isTie = [&](const Bead& other) {
            return other.height == peak.height && cv::norm(other.voxel - peak.voxel) < 3;
        };
        if (std::none_of(peaks.end() - std::min<std::ptrdiff_t>(std::ssize(peaks), 64), peaks.end(), isTie))
            peaks.push_back(peak);
    }
    std::ranges::stable_sort(peaks, std::greater(), &Bead::height);
    constexpr std::size_t maxPeaks = 2000;
    peaks.resize(std::min(peaks.size(), maxPeaks));
    return peaks;
}

/// The median distance along `step` at which the beads fall to half of their height.
double halfWidthOf(const Psf& stack, std::span<const Bead> beads, cv::Point3i step)
{
    std::vector<double> widths;
    for (const Bead& bead : beads) {
        int length = 1;
        while (valueAt(stack, bead.voxel + length * step) + valueAt(stack, bead.voxel - length * step) >
                   valueAt(stack, bead.voxel) &&
               length < Psf::maxSide)
            ++length;
        widths.push_back(length);
    }
    return analysis::medianOf(widths);
}

/// The centroid of the part above half of the height.
cv::Point3d centreOf(const Psf& stack, const Bead& bead, cv::Point3i reach)
{
    cv::Point3d moment;
    double mass = 0;
    for (int z = -reach.z; z <= reach.z; ++z) {
        for (int y = -reach.y; y <= reach.y; ++y) {
            for (int x = -reach.x; x <= reach.x; ++x) {
                const double excess =
                    std::max(valueAt(stack, bead.voxel + cv::Point3i(x, y, z)) - bead.height / 2, 0.0F);
                moment += excess * cv::Point3d(x, y, z);
                mass += excess;
            }
        }
    }
    return cv::Point3d(bead.voxel) + moment / std::max(mass, DBL_MIN);
}

/// Leaves out beads that the border cuts, that have a neighbour in their window, or that are as bright as a pair.
std::vector<Bead> usableBeads(const std::vector<Bead>& peaks, GridSize size, cv::Point3i radii, int focalReach)
{
    constexpr float maxToTypical = 1.7F;
    constexpr std::size_t maxBeads = 100;
    const float typical = peaks[peaks.size() / 2].height;
    std::vector<Bead> usable;
    for (const Bead& bead : peaks) {
        const auto isNear = [&](const Bead& other) {
            return &other != &bead && std::abs(other.voxel.x - bead.voxel.x) < 1.5 * radii.x &&
                   std::abs(other.voxel.y - bead.voxel.y) < 1.5 * radii.y;
        };
        const bool isInside = std::abs(bead.voxel.x) + radii.x <= size.width / 2 &&
                              std::abs(bead.voxel.y) + radii.y <= size.height / 2 &&
                              std::abs(bead.voxel.z) + focalReach <= size.depth / 2;
        if (isInside && bead.height <= maxToTypical * typical && usable.size() < maxBeads &&
            std::ranges::none_of(peaks, isNear))
            usable.push_back(bead);
    }
    return usable;
}

} // namespace

Psf averageOfBeads(const Psf& stack)
{
    Psf signal = stack;
    const float noise = removeBackground(signal);
    const std::vector<Bead> peaks = findPeaks(signal, noise);
    if (peaks.empty())
        throw Error(ErrorKind::Usage, "no bead stands out from its noise");

    const auto halfWidth = [&](cv::Point3i step) { return static_cast<int>(halfWidthOf(signal, peaks, step)); };
    const cv::Point3i core(halfWidth({1, 0, 0}), halfWidth({0, 1, 0}), stack.size.depth > 1 ? halfWidth({0, 0, 1}) : 0);
    constexpr int windowToCore = 4;
    const auto radiusOf = [](int half, int side) {
        return std::min({windowToCore * half, (side - 1) / 2, Psf::maxSide / 2});
    };
    const cv::Point3i radii(radiusOf(core.x, stack.size.width), radiusOf(core.y, stack.size.height),
                            radiusOf(core.z, stack.size.depth));
    const std::vector<Bead> beads = usableBeads(peaks, stack.size, radii, core.z);
    if (beads.empty())
        throw Error(ErrorKind::Usage, "none of its {} beads lies clear of the others and of the border", peaks.size());

    std::vector<cv::Point3d> centres(beads.size());
    std::ranges::transform(beads, centres.begin(), [&](const Bead& bead) { return centreOf(signal, bead, core); });
    // What stays within the noise is dropped. Otherwise only its positive half would be kept, as a false halo.
    const double floor = 2 * noise * std::sqrt(static_cast<double>(beads.size()));
    return Psf::sampled({2 * radii.x + 1, 2 * radii.y + 1, 2 * radii.z + 1}, [&](int x, int y, int z) {
        double sum = 0;
        for (const cv::Point3d centre : centres)
            sum += valueBetween(signal, centre + cv::Point3d(x, y, z));
        return sum > floor ? sum : 0;
    });
}

} // namespace ocellus::ops
