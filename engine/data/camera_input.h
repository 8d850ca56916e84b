#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ocellus::inline data {

/// An input of the form "camera:ID" names a camera. A file with such a name is reached as "./camera:ID".
constexpr std::string_view cameraPrefix = "camera:";

inline std::string cameraInputOf(std::string_view id)
{
    return std::string(cameraPrefix).append(id);
}

/// None if the input is a file or a folder.
inline std::optional<std::string> cameraIdOf(std::string_view input)
{
    return input.starts_with(cameraPrefix) ? std::optional<std::string>(input.substr(cameraPrefix.size()))
                                           : std::nullopt;
}

} // namespace ocellus::inline data
