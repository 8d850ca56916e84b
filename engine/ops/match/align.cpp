#include "engine/ops/match/motion.h"
#include "engine/ops/match/placing.h"
#include "engine/ops/match/warp.h"

namespace ocellus {
namespace {

constexpr PictureFile referenceFile{
    .name = "reference",
    .label = "Reference",
    .help = "The picture to align to; without one, the first frame of each stack, video or folder"};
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

std::optional<Homography> motionFrom(std::span<const Pair> pairs, const Landmarks& landmarks, Motion kind)
{
    const std::vector<Object> objects = placeObjects(pairs, landmarks, {.leastInliers = 8, .most = 1});
    return objects.empty() ? std::nullopt : std::optional(motionOf(objects.front(), kind));
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const std::shared_ptr<const Landmarks> landmarks = settings[referenceFile]->landmarks;
    recorder.reportToWorker(pairWithLandmarks(recorder, input, searchFor(descriptor), *landmarks),
                            [landmarks, kind = settings[motion]](std::span<const Pair> pairs, Findings& findings) {
                                findings.motion = motionFrom(pairs, *landmarks, kind);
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

Expectation expect(const Settings& settings, const Image& input)
{
    const auto landmarks = reference::landmarksBy(study(settings, settings[referenceFile]->image));
    const std::vector<Pair> pairs = reference::pairWithLandmarks(input, searchFor(descriptor), *landmarks);
    const Step warp = sequel(settings, {.motion = motionFrom(pairs, *landmarks, settings[motion])});
    return operationOf(warp).reference(warp.settings, input);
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
            .reference = expect,
            .footprint = footprint,
            .study = study,
            .sequel = sequel,
            // The edge of the covered area may move past a row of pixels.
            .leeway = {.outliers = 0.01},
            .placing = Placing::Moves};
}

} // namespace ocellus
