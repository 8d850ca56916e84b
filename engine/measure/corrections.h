#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// One change that a person made to a frame's circles. It names a found circle by its place and size, so it still
/// applies when other settings find that circle a little differently, or not at all.
struct Correction {
    Input file;
    int page = 0;                ///< Among the frames of that file
    std::optional<Circle> found; ///< To take away
    std::optional<Circle> drawn; ///< To put in

    bool isFor(const std::string& path) const;
    bool isFor(const Frame& frame) const;
    bool operator==(const Correction&) const = default;
};

/// The result must have facts for its circles. Drawn circles come last, and take the place of a found twin.
void applyCorrections(std::span<const Correction> corrections, FrameResult& result);

/// Notes that one of a corrected result's circles is to be `wanted`. With no index it is new, and with no circle gone.
void recordCorrection(std::vector<Correction>& corrections, const FrameResult& result, std::optional<int> index,
                      std::optional<Circle> wanted);

} // namespace ocellus
