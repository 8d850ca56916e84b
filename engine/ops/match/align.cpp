#include "engine/ops/match/motion.h"
#include "engine/ops/match/placing.h"
#include "engine/ops/match/warp.h"

namespace ocellus {
namespace {

constexpr PictureFile referenceFile{.name = "reference",
                                    .label = "Reference",
                                    .help = "The picture to align to; without one, the source's first frame"};
constexpr std::array<std::string_view, 6> motionNames{"auto", "shift", "rigid", "similar", "affine", "perspective"};
constexpr Choice<Motion> motion{
    .name = "motion",
    .label = "Motion",
    .options = motionNames,
    .fallback = Motion::Auto,
    .help =
        "What is undone: a shift, then also a turn, a zoom, a shear, and a slant. Auto takes the simplest that fits."};

constexpr DescriptorKind descriptor = descriptorSetting.fallback;

Study study(const Settings& /*settings*/, const Image& picture)
{
    return studyReference(picture, descriptor, Slants::None);
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const std::shared_ptr<const Landmarks> landmarks = settings[referenceFile]->landmarks;
    recorder.reportToWorker(pairWithLandmarks(recorder, input, searchFor(descriptor), *landmarks),
                            [landmarks, kind = settings[motion]](std::span<const Pair> pairs, Findings& findings) {
                                for (const Object& object :
                                     placeObjects(pairs, *landmarks, {.leastInliers = 8, .most = 1}))
                                    findings.motion = motionOf(object, kind);
                            });
    return input;
}

Footprint footprint(const Settings& /*settings*/, Shape /*input*/)
{
    return searchFor(descriptor).footprint();
}

Step sequel(const Settings& settings, const Findings& findings)
{
    return warpStep(findings.motion.value_or(Homography{1, 0, 0, 0, 1, 0, 0, 0, 1}),
                    settings[referenceFile]->image.shape().size());
}

} // namespace

Operation alignOperation()
{
    return {.info = {.name = "align",
                     .label = "Align",
                     .summary = "Warps each frame onto a reference, to take out drift or shake. A frame that cannot be "
                                "placed stays as it is, with a warning.",
                     .settings = {referenceFile, motion}},
            .record = record,
            .footprint = footprint,
            .study = study,
            .sequel = sequel};
}

} // namespace ocellus
