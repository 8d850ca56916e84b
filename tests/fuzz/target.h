#pragma once

#include "engine/base/text.h"
#include "engine/platform/environment.h"
#include "engine/platform/files.h"

#include <filesystem>
#include <fstream>

namespace ocellus::fuzz {

/// A parser. It may reject its input, but only with an Error.
struct Target {
    std::string_view name;
    void (*read)(std::string_view bytes);
};

inline std::string pathOf(std::string_view name)
{
    static const platform::TemporaryFolder folder;
    return folder.pathOf(name);
}

inline std::string asFile(std::string_view bytes, std::string_view name = "input")
{
    // Truncating a file instead would make ext4 write it to the disk each time.
    std::filesystem::remove(pathOf(name));
    std::ofstream(pathOf(name), std::ios::binary) << bytes;
    return pathOf(name);
}

inline void require(bool condition)
{
    if (!condition)
        std::abort();
}

inline void ignoreError(const std::function<void()>& read)
{
    try {
        read();
    } catch (const Error&) {
    }
}

/// Runs the target that OCELLUS_FUZZ names.
inline void runTarget(std::span<const Target> targets, std::string_view bytes)
{
    static const Target& target =
        findByName(targets, "parser", platform::environmentVariable("OCELLUS_FUZZ").value_or(""), &Target::name);
    ignoreError([&] { target.read(bytes); });
}

} // namespace ocellus::fuzz
