#include "engine/base/error.h"
#include "engine/ops/common/channels.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/features/feature_finder.h"
#include "kernels/features/surf_constants.h"

namespace ocellus::ops {
namespace {

constexpr RealParameter threshold{
    .name = "threshold",
    .label = "Min response",
    .range = {0, 1},
    .defaultValue = 0.002,
    .help = "How strong a blob must be, relative to the image's variance. Above 0, it must also "
            "stand out from the noise."};
constexpr AutoParameter maxCount = maxCountSetting(1000000, 5000, "How many keypoints to keep; all when automatic");
constexpr IntParameter octaves{.name = "octaves",
                               .label = "Octaves",
                               .range = {1, MaxOctaves},
                               .defaultValue = MaxOctaves,
                               .help = "How many doublings of size to search"};
enum class View { Input, Response };
constexpr std::array<std::string_view, 2> viewNames{"picture", "response"};
constexpr ChoiceParameter<View> show{.name = "show",
                                     .label = "Show",
                                     .options = viewNames,
                                     .defaultValue = View::Input,
                                     .help = "In place of the image, output the detector's blob response"};
constexpr BoolParameter exportDescriptors{.name = "export-descriptors",
                                          .label = "Export descriptors",
                                          .defaultValue = false,
                                          .help = "Write each keypoint's descriptor into JSON results"};

FeatureSearch searchOf(const Settings& settings)
{
    return {settings[octaves], static_cast<float>(settings[threshold]), maxCountOf(settings, maxCount),
            settings[descriptorSetting], settings[exportDescriptors]};
}

void validate(const Settings& settings)
{
    if (settings[exportDescriptors] && settings[descriptorSetting] == DescriptorKind::None)
        throw Error(ErrorKind::Usage, "export-descriptors cannot be true when descriptor is none");
}

template <std::size_t Length>
void reportDescriptors(opencl::Recorder& recorder, const FeatureFinder& finder)
{
    using Descriptor = std::array<float, Length>;
    recorder.readBack(opencl::AppendBuffer<Descriptor>{{finder.descriptors().id}, finder.keypoints().info},
                      [](std::span<const Descriptor> vectors, Detections& detections) {
                          std::ranges::transform(
                              vectors, detections.tables.front().edit<std::vector<float>>(descriptorField).begin(),
                              [](const Descriptor& vector) { return std::vector(vector.begin(), vector.end()); });
                      });
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const FeatureSearch search = searchOf(settings);
    const bool explains = settings[show] == View::Response;
    FeatureFinder finder(recorder, input, search,
                         explains ? FeatureFinder::NearMisses::Reported : FeatureFinder::NearMisses::Ignored);
    recorder.readBack(finder.keypoints(), [](std::span<const Keypoint> keypoints, Detections& detections) {
        detections.tables.push_back(Table::of(keypointSchema, keypoints));
    });
    if (search.needsDescriptors)
        (search.descriptorLength() == 64 ? reportDescriptors<64> : reportDescriptors<128>)(recorder, finder);
    return explains ? finder.responseMap() : input;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    return searchOf(settings).footprint();
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    return {.detections = {{reference::findFeatures(input, searchOf(settings))}}};
}

} // namespace

Operation featuresOperation()
{
    return {{.name = "features",
             .label = "Features",
             .summary = "Finds SURF keypoints with their size, angle and descriptor, strongest first.",
             .role = OperationInfo::Role::Detector,
             .settings = {threshold, maxCount, octaves, descriptorSetting, exportDescriptors, show, channelSetting},
             .validate = validate,
             .schema = &keypointSchema},
            record,
            cpuReference,
            footprint};
}

} // namespace ocellus::ops
