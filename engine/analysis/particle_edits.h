#pragma once

#include "engine/analysis/particle_table.h"

namespace ocellus::analysis {

/// A manual edit to particles. It names them by points that they contain, so it still applies when other settings
/// outline them differently.
struct ParticleEdit {
    enum class Kind {
        Delete, ///< The particles that contain the points
        Merge,  ///< Likewise
        Split,  ///< Each particle that the line through the points cuts in parts
    };
    static constexpr std::array<std::string_view, 3> kindNames{"delete", "merge", "split"};

    Kind kind = Kind::Delete;
    std::vector<Point> points;
    int slice = 0; ///< Of the points, in a volume. There, particles can only be deleted.

    /// Returns whether it changed anything. New rows are marked as manual, and have no intensities yet.
    bool applyTo(Table& table, Spacing spacing) const;

    bool operator==(const ParticleEdit&) const = default;
};

} // namespace ocellus::analysis
