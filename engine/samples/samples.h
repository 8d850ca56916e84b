#pragma once

#include "engine/core/frame.h"

#include <span>
#include <string>
#include <vector>

namespace ocellus {

/// A generated input, with a step that suits it.
struct Sample {
    std::string_view name, title, summary;
    std::vector<std::string> step; ///< As the words after --step
    int frameCount = 1;
    Image (*draw)(int frame);
    std::optional<PixelSize> voxel; ///< For a stack

    /// As in "droplets.png".
    std::string fileName() const;

    /// In the format that the name's ending asks for.
    void write(const std::string& path) const;

    /// Its path in the user's cache, where it is written if it is not there yet.
    std::string cachedFile() const;
};

std::span<const Sample> samples();

/// Throws an Error that suggests the nearest name.
const Sample& findSample(std::string_view name);

} // namespace ocellus
