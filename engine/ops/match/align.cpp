#include "engine/ops/common/channels.h"
#include "engine/ops/match/motion.h"
#include "engine/ops/match/object_search.h"
#include "engine/ops/match/warp.h"

namespace ocellus::ops {
namespace {

constexpr ImageFileParameter referenceFile{
    .name = "reference",
    .label = "Reference",
    .help = "The image to align to; without one, the first frame of each stack, video or folder"};
constexpr std::array<std::string_view, 6> motionNames{"auto", "shift", "rigid", "similar", "affine", "perspective"};
constexpr ChoiceParameter<Motion> motion{.name = "motion",
                                         .label = "Motion",
                                         .options = motionNames,
                                         .defaultValue = Motion::Auto,
                                         .help = "The motion model: translation, then also rotation, scale, shear and "
                                                 "perspective. Auto takes the simplest that fits."};

constexpr DescriptorKind descriptor = descriptorSetting.defaultValue;

ReferencePreparation preparation(const Settings& settings, const Image& image)
{
    return prepareReference(chosenChannelOfReference(settings, image), descriptor, Tilts::None);
}

std::optional<Homography> motionFrom(std::span<const DescriptorMatch> pairs, const ReferenceFeatures& features,
                                     Motion kind)
{
    const std::vector<ObjectMatch> objects = locateObjects(pairs, features, {.minInliers = 8, .maxCount = 1});
    return objects.empty() ? std::nullopt : std::optional(motionOf(objects.front(), kind));
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const std::shared_ptr<const ReferenceFeatures> features = settings[referenceFile]->features;
    recorder.readBackOnWorker(
        matchDescriptors(recorder, chosenChannel(recorder, settings, input), searchFor(descriptor), *features),
        [features, kind = settings[motion]](std::span<const DescriptorMatch> pairs, Detections& detections) {
            detections.motion = motionFrom(pairs, *features, kind);
        });
    return input;
}

Footprint footprint(const Settings& /*settings*/, Shape /*input*/)
{
    return searchFor(descriptor).footprint();
}

Step followUp(const Settings& settings, const Detections& detections)
{
    return warpStep(detections.motion.value_or(Homography{1, 0, 0, 0, 1, 0, 0, 0, 1}),
                    settings[referenceFile]->image.shape().size());
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const auto features = reference::extractReferenceFeatures(preparation(settings, settings[referenceFile]->image));
    const std::vector<DescriptorMatch> pairs =
        reference::matchDescriptors(chosenChannel(settings, input), searchFor(descriptor), *features);
    const Step warp = followUp(settings, {.motion = motionFrom(pairs, *features, settings[motion])});
    return operationOf(warp).reference(warp.settings, input);
}

} // namespace

Operation alignOperation()
{
    return {.info = {.name = "align",
                     .label = "Align",
                     .summary = "Warps each frame onto a reference, to correct drift or shake. A frame that cannot be "
                                "aligned is left unchanged, with a warning.",
                     .settings = {referenceFile, motion, channelSetting}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .preparation = preparation,
            .followUp = followUp,
            // The edge of the covered area may move past a row of pixels.
            .tolerance = {.outliers = 0.01},
            .spatialEffect = SpatialEffect::Warp};
}

} // namespace ocellus::ops
