#pragma once

#include "engine/analysis/particle_edits.h"
#include "engine/data/frame.h"

namespace ocellus::analysis {

/// One manual edit to a frame's circles, ellipses or particles. It identifies a detected circle or ellipse by position
/// and size, so it still applies when other settings detect it slightly differently, or not at all.
struct Correction {
    static constexpr int wholeVolume = -1; ///< The page of an edit to three-dimensional particles

    Input file;
    int page = 0;                        ///< The frame's index in that file
    std::optional<Ellipse> found;        ///< The detection to remove
    std::optional<Ellipse> drawn;        ///< The manual one to add
    ShapeKind shape = ShapeKind::Circle; ///< Of the table that it edits. A circle has equal axes.
    ParticleEdit particles;              ///< Used in place of `found` and `drawn`, if the shape is Particle

    bool isFor(const std::string& path) const;
    bool isFor(const Frame& frame) const;
    bool operator==(const Correction&) const = default;
};

/// Applies the corrections that belong to the frame. Manual rows are appended, and replace a matching detected one.
void applyCorrections(std::span<const Correction> corrections, FrameResult& result);

/// Records that row `index` of a corrected result's table becomes `wanted`. No index adds a row; no `wanted` deletes
/// one.
void recordCorrection(std::vector<Correction>& corrections, const Frame& frame, const Table& table,
                      std::optional<int> index, std::optional<Ellipse> wanted);

/// The correction that makes this edit to a table of that schema, in that frame.
Correction correctionFor(const Frame& frame, const Schema& schema, ParticleEdit edit);

} // namespace ocellus::analysis
