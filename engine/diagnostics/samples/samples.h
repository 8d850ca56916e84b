#pragma once

#include "engine/data/frame.h"

#include <span>
#include <string>
#include <vector>

namespace ocellus::samples {

/// A generated example input, with a pipeline that suits it.
struct Sample {
    std::string_view name, title, summary;
    std::string_view advice;                     ///< What to try next in the window
    std::vector<std::vector<std::string>> steps; ///< Each step as its --step arguments
    int frameCount = 1;
    Image (*draw)(int frame);
    std::optional<PixelSize> voxel; ///< Set for a calibrated TIFF

    /// As in "droplets.png".
    std::string fileName() const;

    /// Writes it in the format given by the path's extension.
    void write(const std::string& path) const;

    /// Its path in the user's cache. The file exists once cacheIfSample() has been called.
    std::string cachePath() const;
};

std::span<const Sample> samples();

/// If `path` is a sample's cachePath() and the file is missing or damaged, generates it.
void cacheIfSample(const std::string& path);

/// Throws an Error that suggests the nearest name.
const Sample& findSample(std::string_view name);

} // namespace ocellus::samples
