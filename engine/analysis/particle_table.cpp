#include "engine/analysis/particle_table.h"

#include <cmath>

namespace ocellus::analysis {
namespace {

using Direction = std::array<float, 4>;

constexpr Field lengthField(std::string_view name, Role role = Role::None)
{
    return {.name = name, .role = role, .dimension = Dimension::Length, .tolerance = {{0.05F, 0.02F}}};
}

constexpr Field averagedField(std::string_view name, Dimension dimension)
{
    return {.name = name, .role = Role::Averaged, .dimension = dimension, .tolerance = {{.relative = 0.02F}}};
}

constexpr std::array particleFields{fields::x,
                                    fields::y,
                                    averagedField("area", Dimension::Area),
                                    lengthField("diameter", Role::Size),
                                    lengthField("perimeter"),
                                    lengthField("major"),
                                    lengthField("minor"),
                                    Field{"angle", Role::Angle},
                                    lengthField("feret_max", Role::Averaged),
                                    lengthField("feret_min"),
                                    averagedField("circularity", Dimension::None),
                                    Field{"solidity"},
                                    lengthField("box_x", Role::X),
                                    lengthField("box_y", Role::Y),
                                    lengthField("box_width"),
                                    lengthField("box_height"),
                                    labelField,
                                    fields::mask};

constexpr std::array volumeParticleFields{fields::x,
                                          fields::y,
                                          fields::z,
                                          averagedField("volume", Dimension::Volume),
                                          lengthField("diameter", Role::Size),
                                          Field{"surface", Role::None, Dimension::Area},
                                          lengthField("major"),
                                          lengthField("middle"),
                                          lengthField("minor"),
                                          lengthField("feret_max", Role::Averaged),
                                          lengthField("feret_min"),
                                          averagedField("sphericity", Dimension::None),
                                          lengthField("box_x", Role::X),
                                          lengthField("box_y", Role::Y),
                                          lengthField("box_z", Role::Z),
                                          lengthField("box_width"),
                                          lengthField("box_height"),
                                          lengthField("box_depth"),
                                          labelField,
                                          fields::mask};

constexpr Layer particleLayer{"particles", "particle", 0xF0E442};

/// Evenly spaced over a half circle, or on a Fibonacci lattice over a hemisphere.
std::vector<Direction> spreadDirections(int count, bool isVolume)
{
    const double goldenAngle = std::numbers::pi * (3 - std::sqrt(5.0));
    std::vector<Direction> directions;
    for (int i = 0; i < count; ++i) {
        const double z = isVolume ? (i + 0.5) / count : 0;
        const double turn = isVolume ? i * goldenAngle : std::numbers::pi * (i + 0.5) / count;
        const double radius = std::sqrt(1 - z * z);
        directions.push_back({static_cast<float>(radius * std::cos(turn)), static_cast<float>(radius * std::sin(turn)),
                              static_cast<float>(z), 0});
    }
    return directions;
}

} // namespace

constinit const Schema particleSchema{particleLayer, ShapeKind::Particle, particleFields};
constinit const Schema volumeParticleSchema{particleLayer, ShapeKind::Particle, volumeParticleFields};

void setIntensities(Table& table, std::span<const Intensity> values, int channels)
{
    constexpr std::array members{&Intensity::mean, &Intensity::sd, &Intensity::min, &Intensity::max, &Intensity::sum};
    for (int channel = 0; channel < channels; ++channel) {
        for (std::size_t i = 0; const Field& field : fields::intensities(channel, channels)) {
            const auto member = members.at(i++);
            for (std::size_t row = 0; float& value : table.edit(field))
                value = values[row++ * channels + channel].*member;
        }
    }
}

Spacing Spacing::of(double pixelAspect, double sliceSpacing)
{
    const auto root = static_cast<float>(std::sqrt(pixelAspect));
    return {root, 1 / root, static_cast<float>(sliceSpacing)};
}

std::vector<float> croftonWeights(Spacing spacing, bool isVolume)
{
    std::vector<std::array<double, 3>> steps;
    for (const auto& [x, y, z] : std::span(neighbourOffsets).first(isVolume ? neighbourOffsets.size() : 4))
        steps.push_back({1.0 * x * spacing.x, 1.0 * y * spacing.y, 1.0 * z * spacing.z});
    const auto lengthOf = [](const std::array<double, 3>& step) { return std::hypot(step[0], step[1], step[2]); };

    // Each offset stands for the directions that are nearest to it. An object has as many exits as entries.
    constexpr int samples = 4096;
    const double perSample = isVolume ? 4.0 * spacing.z / samples : std::numbers::pi / samples;
    std::vector<double> weights(steps.size());
    for (const Direction& direction : spreadDirections(samples, isVolume)) {
        const auto nearest = std::ranges::max_element(steps, {}, [&](const std::array<double, 3>& step) {
            return std::abs(step[0] * direction[0] + step[1] * direction[1] + step[2] * direction[2]) / lengthOf(step);
        });
        weights[nearest - steps.begin()] += perSample / lengthOf(*nearest);
    }
    return {weights.begin(), weights.end()};
}

std::span<const Direction> feretDirections()
{
    static const std::vector<Direction> directions = [] {
        std::vector<Direction> all = spreadDirections(253, true);
        all.insert(all.end(), {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}});
        return all;
    }();
    return directions;
}

} // namespace ocellus::analysis
