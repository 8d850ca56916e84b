#include "engine/base/error.h"
#include "engine/ops/common/channels.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/match/object_search.h"
#include "engine/ops/match/template_matcher.h"

namespace ocellus::ops {
namespace {

constexpr ImageFileParameter referenceFile{
    .name = "reference", .label = "Reference", .help = "An image of the object to look for"};
constexpr IntParameter minInliers{
    .name = "min-inliers",
    .label = "Min inliers",
    .range = {0, 1000},
    .defaultValue = 0,
    .help = "How many keypoints must agree on the object's position; 0 asks for five, or else for a template match"};
constexpr AutoParameter maxCount = maxCountSetting(200, 20, "How many copies to look for; all when automatic");
constexpr BoolParameter steepViews{.name = "steep-views",
                                   .label = "Oblique views",
                                   .defaultValue = true,
                                   .help = "Also find it at viewing angles above about 40°; slower"};

void validate(const Settings& settings)
{
    if (!searchFor(settings[descriptorSetting]).isOriented())
        throw Error(ErrorKind::Usage, "descriptor must be one that rotates with the image");
}

ReferencePreparation preparation(const Settings& settings, const Image& image)
{
    return prepareReference(chosenChannelOfReference(settings, image), settings[descriptorSetting],
                            settings[steepViews] ? Tilts::Simulated : Tilts::None, Padding::IfTiny);
}

ObjectSearch searchOf(const Settings& settings)
{
    return {settings[minInliers], maxCountOf(settings, maxCount)};
}

/// None if keypoints alone are to decide. Throws if there are too few of those as well.
std::optional<TemplateMatcher> templateMatcherOf(const Settings& settings, const ReferenceFeatures& features,
                                                 Size frame)
{
    const LoadedImage& reference = *settings[referenceFile];
    std::optional<TemplateMatcher> matcher;
    if (settings[minInliers] == 0)
        matcher = TemplateMatcher::of(chosenChannelOfReference(settings, reference.image), frame);
    if (!matcher && !features.hasEnoughPoints())
        throw Error(ErrorKind::Usage, "the reference{} has too little detail to match",
                    reference.path.empty() ? "" : " \"" + reference.path + "\"");
    return matcher;
}

TemplateEvidence evidenceOf(const TemplateMatcher& matcher, const TemplateResponse& response)
{
    TemplateEvidence evidence{matcher.copiesAmong(response.peaks)};
    if (!response.thumbnail.empty())
        evidence.confirms = std::bind_front(&TemplateMatcher::confirms, matcher, response.thumbnail);
    return evidence;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const std::shared_ptr<const ReferenceFeatures> features = settings[referenceFile]->features;
    const std::optional<TemplateMatcher> matcher = templateMatcherOf(settings, *features, recorder.tile().imageSize);
    std::optional<opencl::Download<DescriptorMatch>> pairs;
    if (features->hasEnoughPoints())
        pairs = recorder.download(matchDescriptors(recorder, input, searchFor(settings[descriptorSetting]), *features));
    const std::optional<TemplateDownloads> response =
        matcher ? std::optional(matcher->record(recorder, input)) : std::nullopt;
    recorder.collectOnWorker(
        [=, search = searchOf(settings)](const opencl::Downloads& downloads, Detections& detections) {
            const std::vector<ObjectMatch> objects =
                locateObjects(pairs ? downloads[*pairs] : std::span<const DescriptorMatch>(), *features, search,
                              response ? evidenceOf(*matcher, response->in(downloads)) : TemplateEvidence());
            detections.tables.push_back(objectTableOf(objects, features->size));
        });
    return input;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    const Footprint ofKeypoints = searchFor(settings[descriptorSetting]).footprint();
    if (!settings[referenceFile])
        return ofKeypoints;
    const Footprint ofTemplate = TemplateMatcher::footprintFor(settings[referenceFile]->image.shape().size());
    return Footprint::around(std::max(ofKeypoints.halo.width, ofTemplate.halo.width),
                             std::max(ofKeypoints.alignment.width, ofTemplate.alignment.width));
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const auto features = reference::extractReferenceFeatures(preparation(settings, settings[referenceFile]->image));
    std::vector<DescriptorMatch> pairs;
    if (features->hasEnoughPoints())
        pairs = reference::matchDescriptors(input, searchFor(settings[descriptorSetting]), *features);
    TemplateEvidence evidence;
    if (const std::optional<TemplateMatcher> matcher = templateMatcherOf(settings, *features, input.shape().size()))
        evidence = evidenceOf(*matcher, matcher->respondOnHost(input));
    return {
        .detections = {{objectTableOf(locateObjects(pairs, *features, searchOf(settings), evidence), features->size)}}};
}

} // namespace

Operation matchOperation()
{
    return {.info = {.name = "match",
                     .label = "Find an object",
                     .summary = "Finds every copy of a flat reference image, at any scale, rotation and tilt.",
                     .role = OperationInfo::Role::Detector,
                     .settings = {referenceFile, minInliers, maxCount, steepViews, descriptorSetting, channelSetting},
                     .validate = validate,
                     .schema = &objectSchema},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .preparation = preparation};
}

} // namespace ocellus::ops
