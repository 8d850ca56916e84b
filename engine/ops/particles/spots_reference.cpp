#include "engine/ops/particles/spot_filter.h"
#include "engine/ops/particles/voxels_reference.h"
#include "kernels/particles/spot_constants.h"

namespace ocellus::ops::particles::reference {
namespace {

SpotLevels spotLevelsOf(const Plane& responses, const SpotFilter& filter)
{
    std::vector<float> sizes;
    double skew = 0;
    const std::size_t stride = ceilDiv<std::size_t>(responses.values.size(), ResponseSamples) | 1U;
    for (std::size_t i = 0; i < responses.values.size(); i += stride) {
        if (const float response = responses.values[i]; response != 0 && std::isfinite(response)) {
            sizes.push_back(std::abs(response));
            skew += std::pow(response, 3);
        }
    }
    std::ranges::sort(sizes);
    const double noise = sizes.empty() ? 0 : sizes[sizes.size() / 4] / quartileToSigma;
    return {filter.polarity == Polarity::Auto ? std::copysign(1.0F, static_cast<float>(skew)) : signOf(filter.polarity),
            static_cast<float>(filter.minContrast ? *filter.minContrast * filter.gains.toSpot
                                                  : std::max<double>(spotToNoise * noise,
                                                                     filter.contrastFloor * filter.gains.toSpot))};
}

constexpr std::array<std::array<int, 2>, 4> sidesInSlice{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

double noiseAround(const Plane& plane, Voxel centre)
{
    constexpr int side = 2 * NoiseWindowRadius + 1;
    double sum = 0;
    int count = 0;
    for (int i = 0; i < side * side; ++i) {
        const Voxel at = centre + Voxel(i % side - NoiseWindowRadius, i / side - NoiseWindowRadius, 0);
        if (!plane.contains(at - Voxel(1, 1, 0)) || !plane.contains(at + Voxel(1, 1, 0)))
            continue;
        double difference = plane[at];
        for (const auto& [x, y] : sidesInSlice)
            difference -= plane[at + Voxel(x, y, 0)] / 4;
        sum += std::isfinite(difference) ? std::abs(difference) : 0;
        count += std::isfinite(difference) ? 1 : 0;
    }
    return sum / std::max(count, 1) / differenceToSigma;
}

bool fallsAllAround(const Plane& inner, Voxel at, const SpotFilter& filter, float contrast)
{
    const auto isBright = [&](int x, int y) {
        return inner.contains(at + Voxel(x, y, 0)) &&
               inner[at] - inner[at + Voxel(x, y, 0)] < minDropToContrast * contrast;
    };
    int count = 0;
    for (const auto& [x, y] : filter.ring) {
        if (isBright(x, y) && (isBright(-x, -y) || ++count > RingPoints / 4))
            return false;
    }
    return true;
}

/// For a maximum of images in which spots are bright.
bool isSpot(const Plane& responses, const Plane& plane, Voxel at, const SpotFilter& filter, float minResponse)
{
    float brightestSide = -INFINITY;
    for (const auto& [x, y] : sidesInSlice)
        brightestSide =
            std::max(brightestSide, plane.contains(at + Voxel(x, y, 0)) ? plane[at + Voxel(x, y, 0)] : -INFINITY);
    if ((plane[at] - brightestSide) * filter.gains.toPixel > hotPixelShare * responses[at])
        return false;
    const Voxel corner(1, 1, plane.size.depth > 1 ? 1 : 0);
    const double gain = plane.contains(at - corner) && plane.contains(at + corner) ? 1 : borderNoiseGain;
    return filter.minContrast ||
           responses[at] >
               gain * std::max<double>(minResponse, spotToLocalNoise * filter.gains.toNoise * noiseAround(plane, at));
}

float placeAlong(const Plane& responses, Voxel at, Voxel axis)
{
    const double before = responses.nearest(at - axis);
    const double after = responses.nearest(at + axis);
    const bool isInside = responses.contains(at - axis) && responses.contains(at + axis);
    return static_cast<float>(axis.dot(at) +
                              (isInside ? (before - after) / (before + after - 2 * responses[at]) / 2 : 0));
}

/// The ratio of a disc's area to that of one with this radius, judged by how the Laplacian of Gaussian changes with
/// scale.
double areaRatioOf(const Plane& plane, Voxel at, Point centre, double level, double radius)
{
    const auto window = static_cast<int>(std::ceil(windowToRadius * radius));
    double laplacian = 0;
    double change = 0;
    for (int y = at.y - window; y <= at.y + window; ++y) {
        for (int x = at.x - window; x <= at.x + window; ++x) {
            const double u = std::pow(std::hypot(x - double{centre.x}, y - double{centre.y}) / radius, 2);
            if (const double value = plane.nearest(Voxel(x, y, at.z)) - level; std::isfinite(value)) {
                laplacian += value * std::exp(-u) * (1 - u);
                change += value * std::exp(-u) * (2 - u) * u;
            }
        }
    }
    return std::fmax(change / laplacian, 0.25);
}

float radiusOf(const Plane& plane, Voxel at, Point centre, double level, double expected)
{
    double radius = expected;
    for (int round = 0; round < RadiusRounds; ++round)
        radius = std::clamp(radius * std::pow(areaRatioOf(plane, at, centre, level, radius), radiusGain / 2),
                            expected / maxRadiusFactor, expected * maxRadiusFactor);
    return static_cast<float>(radius);
}

} // namespace

std::vector<Spot> findSpots(std::span<const Image> slices, const SpotFilter& filter)
{
    Plane plane = Plane::generate(sizeOf(slices), [&](Voxel at) {
        float sum = 0;
        for (int channel = filter.channels.first; channel < filter.channels.stop; ++channel)
            sum += slices[at.z].at(at.x, at.y, channel);
        return sum / static_cast<float>(filter.channels.count());
    });
    Plane inner = blurred(plane, filter.spacing, filter.innerSigma, Border::Reflect);
    const Plane outer = blurred(plane, filter.spacing, filter.outerSigma, Border::Reflect);
    Plane responses = Plane::generate(plane.size, [&](Voxel at) {
        return std::abs(inner[at] - outer[at]) > flatResponse * std::abs(outer[at]) ? inner[at] - outer[at] : 0;
    });
    const SpotLevels levels = spotLevelsOf(responses, filter);
    for (Plane* each : {&plane, &inner, &responses})
        *each = each->map([&](float value) { return levels.sign * value; });

    const std::vector<Voxel> offsets = neighboursIn(plane.size);
    std::vector<Spot> spots;
    plane.forEach([&](Voxel at) {
        const auto beats = [&](Voxel offset) {
            const Voxel other = at + offset;
            return plane.contains(other) &&
                   std::pair(responses[other], plane.indexOf(at)) > std::pair(responses[at], plane.indexOf(other));
        };
        if (responses[at] > levels.minResponse && std::ranges::none_of(offsets, beats) &&
            fallsAllAround(inner, at, filter, responses[at] / filter.gains.toSpot) &&
            isSpot(responses, plane, at, filter, levels.minResponse)) {
            const Point centre{placeAlong(responses, at, {1, 0, 0}), placeAlong(responses, at, {0, 1, 0})};
            spots.push_back({static_cast<std::uint32_t>(plane.indexOf(at)), centre.x, centre.y,
                             placeAlong(responses, at, {0, 0, 1}), responses[at] / filter.gains.toSpot,
                             radiusOf(plane, at, centre, inner[at] - responses[at], filter.expectedRadius)});
        }
    });
    return spots;
}

} // namespace ocellus::ops::particles::reference
