#include "engine/ops/match/registration.h"

#include "engine/ops/match/object_search.h"

namespace ocellus::ops {
namespace {

/// Keypoints also follow what moves inside a specimen. So their motion must cut the mismatch of the whole image to this
/// fraction, and much further if it would deform the image and so change measured sizes.
constexpr double mismatchToMove = 0.8;
constexpr double mismatchToDeform = 0.4;

} // namespace

std::optional<Homography> Registration::motionFrom(std::span<const DescriptorMatch> pairs,
                                                   const std::optional<CorrelatedFrame>& frame) const
{
    const std::vector<ObjectMatch> objects = locateObjects(pairs, *features, {.minInliers = 8, .maxCount = 1});
    if (objects.empty())
        return frame ? correlation.shiftOf(*frame) : std::nullopt;
    const ObjectMatch& object = objects.front();
    const Motion kind = model == Motion::Auto ? simplestMotionOf(object) : model;
    const Homography fitted = motionOf(object, kind);
    if (!frame || model > Motion::Shift)
        return fitted;

    const auto mismatchOf = [&](const Homography& motion) { return correlation.mismatchOf(*frame, motion); };
    Homography best = motionOf(object, std::min(kind, Motion::Rigid));
    // Where both agree, the keypoints are the more exact, since they come from the full image.
    if (const std::optional<Homography> shift = correlation.shiftOf(*frame);
        shift && !correlation.areAlike(*shift, best) && mismatchOf(best) >= mismatchToMove * mismatchOf(*shift))
        best = *shift;
    return kind > Motion::Rigid && mismatchOf(fitted) < mismatchToDeform * mismatchOf(best) ? fitted : best;
}

} // namespace ocellus::ops
