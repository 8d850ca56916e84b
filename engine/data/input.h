#pragma once

#include <optional>
#include <string>

namespace ocellus::inline data {

/// Which planes of a file to read, counting from 0. With neither a channel nor a time, all pages are read in file
/// order.
struct PlaneSelection {
    std::optional<int> channel;
    std::optional<int> time;
    std::string axes; ///< Axis order of a .npy file, as in "tzyx"; empty to guess from its shape
    bool operator==(const PlaneSelection&) const = default;
};

/// A file or a folder to read frames from.
struct Input {
    std::string path;
    PlaneSelection planes;
    bool operator==(const Input&) const = default;
};

} // namespace ocellus::inline data
