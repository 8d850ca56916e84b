#pragma once

#include "engine/data/frame.h"

namespace ocellus::analysis {

/// One manual edit to a frame's circles. It identifies a detected circle by position and size, so it still applies when
/// other settings detect that circle slightly differently, or not at all.
struct Correction {
    Input file;
    int page = 0;                ///< The frame's index in that file
    std::optional<Circle> found; ///< The detected circle to remove
    std::optional<Circle> drawn; ///< The manual circle to add

    bool isFor(const std::string& path) const;
    bool isFor(const Frame& frame) const;
    bool operator==(const Correction&) const = default;
};

/// Applies the corrections that belong to the frame. Manual circles are appended, and replace a matching detected one.
void applyCorrections(std::span<const Correction> corrections, FrameResult& result);

/// Records that circle `index` of a corrected result becomes `wanted`. No index adds a circle; no `wanted` deletes one.
void recordCorrection(std::vector<Correction>& corrections, const FrameResult& result, std::optional<int> index,
                      std::optional<Circle> wanted);

} // namespace ocellus::analysis
