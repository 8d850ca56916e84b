#include "engine/core/error.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/match/placing.h"

namespace ocellus {
namespace {

constexpr PictureFile referenceFile{
    .name = "reference", .label = "Reference", .help = "A picture of the object to look for"};
constexpr Integer minInliers{.name = "min-inliers",
                             .label = "Least inliers",
                             .range = {6, 1000},
                             .fallback = 10,
                             .help = "How many keypoints must agree on the object's place"};
constexpr Automatic most = maxCountSetting(200, 20, "How many copies to look for; all when automatic");
constexpr Flag steepViews{.name = "steep-views",
                          .label = "Steep views",
                          .fallback = true,
                          .help = "Also find it at a slant of more than about 40°, which takes longer"};

void checkTogether(const Settings& settings)
{
    if (!searchFor(settings[descriptorSetting]).isOriented())
        throw Error(Fault::Usage, "descriptor must be one that turns with the picture");
}

Study study(const Settings& settings, const Image& picture)
{
    return studyReference(picture, settings[descriptorSetting],
                          settings[steepViews] ? Slants::Simulated : Slants::None);
}

ObjectSearch searchOf(const Settings& settings)
{
    return {settings[minInliers], maxCountOf(settings, most)};
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const std::shared_ptr<const Landmarks> landmarks = settings[referenceFile]->landmarks;
    recorder.reportToWorker(pairWithLandmarks(recorder, input, searchFor(settings[descriptorSetting]), *landmarks),
                            [landmarks, search = searchOf(settings)](std::span<const Pair> pairs, Findings& findings) {
                                findings.objects = placeObjects(pairs, *landmarks, search);
                            });
    return input;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    return searchFor(settings[descriptorSetting]).footprint();
}

Expectation expect(const Settings& settings, const Image& input)
{
    const auto landmarks = reference::landmarksBy(study(settings, settings[referenceFile]->image));
    const std::vector<Pair> pairs =
        reference::pairWithLandmarks(input, searchFor(settings[descriptorSetting]), *landmarks);
    return {.findings = {.objects = placeObjects(pairs, *landmarks, searchOf(settings))}};
}

} // namespace

Operation matchOperation()
{
    return {.info = {.name = "match",
                     .label = "Find an object",
                     .summary = "Finds every copy of a flat reference picture, at any size, angle and slant.",
                     .role = OperationInfo::Role::Detector,
                     .settings = {referenceFile, minInliers, most, steepViews, descriptorSetting},
                     .checkTogether = checkTogether},
            .record = record,
            .reference = expect,
            .footprint = footprint,
            .study = study};
}

} // namespace ocellus
