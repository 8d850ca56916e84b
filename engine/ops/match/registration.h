#pragma once

#include "engine/ops/match/correlation.h"
#include "engine/ops/match/descriptor_match.h"
#include "engine/ops/match/motion.h"

namespace ocellus::ops {

/// Decides how a frame has moved, from its keypoints and its intensities.
struct Registration {
    std::shared_ptr<const ReferenceFeatures> features;
    CorrelationReference correlation;
    Motion model = Motion::Auto;

    /// From the reference to the frame. `frame` is none if `correlation` is not usable.
    std::optional<Homography> motionFrom(std::span<const DescriptorMatch> pairs,
                                         const std::optional<CorrelatedFrame>& frame) const;
};

} // namespace ocellus::ops
