#pragma once

#include "engine/core/frame.h"

#include <span>
#include <string>
#include <vector>

namespace ocellus {

/// A generated input, with a pipeline that suits it.
struct Sample {
    std::string_view name, title, summary;
    std::string_view advice;                     ///< What to try next in the window
    std::vector<std::vector<std::string>> steps; ///< Each as the words after --step
    int frameCount = 1;
    Image (*draw)(int frame);
    std::optional<PixelSize> voxel; ///< For a stack

    /// As in "droplets.png".
    std::string fileName() const;

    /// In the format that the name's ending asks for.
    void write(const std::string& path) const;

    /// Its place in the user's cache. It is there once cacheIfSample() has been called.
    std::string cachePath() const;
};

std::span<const Sample> samples();

/// Writes the sample whose place in the cache this is, if there is one and it is missing or damaged.
void cacheIfSample(const std::string& path);

/// Throws an Error that suggests the nearest name.
const Sample& findSample(std::string_view name);

} // namespace ocellus
