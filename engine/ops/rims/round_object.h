#pragma once

#include "engine/ops/rims/rim_selection.h"

namespace ocellus::ops {

/// Whether objects are brighter or darker than their background.
enum class Polarity { Either, Bright, Dark };

/// Which of an object's rims to report.
enum class RimChoice { Outer, Middle, Inner, All };

/// How well an object's own edges show that it is one.
enum class Evidence {
    Weak,  ///< It could be an accident, part of a letter, or a smudge
    Fair,  ///< It is no accident, but much of its rim is missing for no visible reason
    Good,  ///< It is an object, unless it is far smaller or fainter than the others, like dust
    Clear, ///< It is sharp, round and nearly complete
};

/// Concentric rims, such as a bubble's outline and its bright core.
struct RoundObject {

    Ellipse outer, inner;     ///< With the score of its best rim
    std::vector<Ellipse> all; ///< Each with its own score
    float contrast = 0;       ///< Of its best rim. See RimProfile.
    float sign = 1;           ///< Of its best rim
    bool isBright = false;
    bool isArc = false; ///< Of its best rim. See SelectedRim.
    Evidence evidence = Evidence::Weak;

    /// None if it has no rim of that polarity.
    static std::optional<RoundObject> of(RimGroup rims, const RimCriteria& criteria, Polarity polarity);

    float score() const { return outer.score; }
    float radius() const { return std::sqrt(outer.a * outer.b); }
    std::vector<Ellipse> outlines(RimChoice choice) const;
};

/// The objects whose centre is within `reach` of that row. They must be sorted by the y of their outer rim.
std::span<const RoundObject> objectsNearRow(std::span<const RoundObject> sorted, float y, float reach);

} // namespace ocellus::ops
