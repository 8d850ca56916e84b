#pragma once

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

/// The axes of one image series, as its file states them. A file may hold several series, each with its own.
struct SeriesInfo {
    std::string name;
    int times = 1;
    int slices = 1;
    std::vector<Channel> channels;       ///< Empty for one grey channel or for RGB
    std::optional<double> frameInterval; ///< Seconds from one time point to the next
};

} // namespace ocellus::inline data
