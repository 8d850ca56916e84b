#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ocellus::inline data {

/// The values that are shown as the two ends of a colour map.
struct DisplayRange {
    float black = 0;
    float white = 255;
    bool operator==(const DisplayRange&) const = default;
};

/// What a file says about one channel.
struct Channel {
    std::string name;
    std::optional<std::uint32_t> colour; ///< 0xRRGGBB
    std::optional<DisplayRange> range;
};

/// What a file says about how one channel was imaged.
struct Optics {
    std::optional<double> aperture;        ///< The objective's numerical aperture
    std::optional<double> wavelength;      ///< Of the emission, in nanometres
    std::optional<double> refractiveIndex; ///< Of the immersion medium
    bool isConfocal = false;
    bool operator==(const Optics&) const = default;
};

/// How a series was acquired, as far as its file says.
struct Acquisition {
    std::vector<Optics> optics;                         ///< By channel; may be shorter than their number
    std::optional<std::array<double, 2>> stagePosition; ///< In micrometres, along the stage's own axes
};

/// The axes of one image series, as its file states them. A file may hold several series, each with its own.
struct SeriesInfo {
    std::string name;
    int times = 1;
    int slices = 1;
    std::vector<Channel> channels;       ///< Empty for one grey channel or for RGB
    std::optional<double> frameInterval; ///< Seconds from one time point to the next
    Acquisition acquisition;
};

} // namespace ocellus::inline data
