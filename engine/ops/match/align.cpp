#include "engine/base/error.h"
#include "engine/ops/common/channels.h"
#include "engine/ops/match/registration.h"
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
                                         .help =
                                             "The motion model: translation, then also rotation, scale, shear and "
                                             "perspective. Auto deforms the image only where that fits far better."};

constexpr DescriptorKind descriptor = descriptorSetting.defaultValue;

ReferencePreparation preparation(const Settings& settings, const Image& image)
{
    return prepareReference(chosenChannelOfReference(settings, image), descriptor, Tilts::None, Padding::None);
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto registration = std::make_shared<const Registration>(
        Registration{settings[referenceFile]->features,
                     {chosenChannelOfReference(settings, settings[referenceFile]->image), recorder.tile().imageSize},
                     settings[motion]});
    const bool hasKeypoints = registration->features->hasEnoughPoints();
    if (!hasKeypoints && !registration->correlation.isUsable())
        throw Error(ErrorKind::Usage, "the reference has too little detail to match");

    const opencl::DeviceImage channel = chosenChannel(recorder, settings, input);
    std::optional<CorrelationDownloads> correlated;
    if (registration->correlation.isUsable())
        correlated = registration->correlation.record(recorder, channel);
    std::optional<opencl::Download<DescriptorMatch>> pairs;
    if (hasKeypoints)
        pairs = recorder.download(matchDescriptors(recorder, channel, searchFor(descriptor), *registration->features));
    recorder.collectOnWorker([=](const opencl::Downloads& downloads, Detections& detections) {
        detections.motion =
            registration->motionFrom(pairs ? downloads[*pairs] : std::span<const DescriptorMatch>(),
                                     correlated ? std::optional(correlated->in(downloads)) : std::nullopt);
    });
    return input;
}

Footprint footprint(const Settings& settings, Shape input)
{
    const Footprint ofKeypoints = searchFor(descriptor).footprint();
    const Shape fixed = settings[referenceFile] ? settings[referenceFile]->image.shape() : input;
    const int halo = CorrelationReference::haloFor(fixed.size(), input.size());
    return Footprint::around(std::max(halo, ofKeypoints.halo.width), ofKeypoints.alignment.width);
}

Step followUp(const Settings& settings, const Detections& detections)
{
    return warpStep(detections.motion.value_or(identityHomography), settings[referenceFile]->image.shape().size());
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const Image& fixed = settings[referenceFile]->image;
    const Image channel = chosenChannel(settings, input);
    const Registration registration{reference::extractReferenceFeatures(preparation(settings, fixed)),
                                    {chosenChannelOfReference(settings, fixed), input.shape().size()},
                                    settings[motion]};
    std::vector<DescriptorMatch> pairs;
    if (registration.features->hasEnoughPoints())
        pairs = reference::matchDescriptors(channel, searchFor(descriptor), *registration.features);
    std::optional<CorrelatedFrame> correlated;
    if (registration.correlation.isUsable())
        correlated = registration.correlation.correlateOnHost(channel);
    const Step warp = followUp(settings, {.motion = registration.motionFrom(pairs, correlated)});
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
