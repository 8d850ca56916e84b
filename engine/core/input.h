#pragma once

#include <optional>
#include <string>

namespace ocellus {

/// Which of a file's planes to take, counting from 0. With neither a channel nor a time, all pages come as they lie.
struct PlaneSelection {
    std::optional<int> channel;
    std::optional<int> time;
    std::string axes; ///< Of a .npy file, as in "tzyx"; empty to go by its shape
    bool operator==(const PlaneSelection&) const = default;
};

/// A file or a folder to read frames from.
struct Input {
    std::string path;
    PlaneSelection planes;
    bool operator==(const Input&) const = default;
};

} // namespace ocellus
