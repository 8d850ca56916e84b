#include "engine/base/error.h"
#include "engine/ops/common/channels.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/match/object_search.h"

namespace ocellus::ops {
namespace {

constexpr ImageFileParameter referenceFile{
    .name = "reference", .label = "Reference", .help = "An image of the object to look for"};
constexpr IntParameter minInliers{.name = "min-inliers",
                                  .label = "Min inliers",
                                  .range = {4, 1000},
                                  .defaultValue = 5,
                                  .help = "How many keypoints must agree on the object's position"};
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

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const std::shared_ptr<const ReferenceFeatures> features = settings[referenceFile]->features;
    const auto pairs =
        recorder.download(matchDescriptors(recorder, input, searchFor(settings[descriptorSetting]), *features));
    recorder.collectOnWorker([pairs, features, search = searchOf(settings)](const opencl::Downloads& downloads,
                                                                            Detections& detections) {
        detections.tables.push_back(objectTableOf(locateObjects(downloads[pairs], *features, search), features->size));
    });
    return input;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    return searchFor(settings[descriptorSetting]).footprint();
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const auto features = reference::extractReferenceFeatures(preparation(settings, settings[referenceFile]->image));
    const std::vector<DescriptorMatch> pairs =
        reference::matchDescriptors(input, searchFor(settings[descriptorSetting]), *features);
    return {.detections = {{objectTableOf(locateObjects(pairs, *features, searchOf(settings)), features->size)}}};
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
