#pragma once

#include <optional>
#include <string>

namespace ocellus::inline data {

/// Which part of a file to read, counting from 0. What is unset is read whole.
struct PlaneSelection {
    std::optional<int> channel;
    std::optional<int> time;
    std::string axes; ///< Axis order of a .npy file, as in "tzyx"; empty to guess from its shape
    std::optional<int> series;
    bool operator==(const PlaneSelection&) const = default;
};

/// A file or a folder to read frames from.
struct Input {
    std::string path;
    PlaneSelection planes;
    bool operator==(const Input&) const = default;
};

/// Whether the paths lead to one file, under one name.
bool isSameFile(const std::string& a, const std::string& b);

/// How outputs name a source: its file's path, followed by "#N" for series N of a file that holds several.
std::string sourceNameOf(const std::string& path, std::optional<int> series);

/// A source's {name} in output patterns: its file's name without the extension, followed by "-sN" for a series.
std::string shortNameOf(const std::string& source);

} // namespace ocellus::inline data
