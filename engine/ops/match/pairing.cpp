#include "engine/ops/match/pairing.h"

#include "engine/ops/common/ranking.h"
#include "engine/ops/match/two_nearest.h"
#include "kernels/features/surf_rules.h"
#include "kernels/match/match_rules.h"

#include <opencv2/core.hpp>

namespace ocellus {

FeatureSearch searchFor(DescriptorKind descriptor)
{
    // With no threshold, a faint frame has as many keypoints as a bold one.
    constexpr int mostKeypoints = 8000;
    return {.octaves = MostOctaves,
            .threshold = 0,
            .most = mostKeypoints,
            .descriptor = descriptor,
            .needsDescriptors = true};
}

DeviceList<Pair> pairWithLandmarks(Recorder& recorder, const DeviceImage& input, const FeatureSearch& search,
                                   const Landmarks& landmarks)
{
    const FeatureFinder finder(recorder, input, search);
    recorder.endPass();
    const DeviceList<Keypoint>& keypoints = finder.keypoints();
    const Program program =
        recorder.program("match/nearest.cl", {{"LENGTH", std::to_string(search.descriptorLength())}});
    const Buffer<float> marks = recorder.constants<float>(landmarks.descriptors.values);
    const auto pairs = recorder.list<Pair>(keypoints.info.capacity);
    const auto views = static_cast<int>(landmarks.viewStarts.size()) - 1;
    const PartialBests found =
        findTwoNearest(recorder, {static_cast<int>(search.descriptorLength()), finder.descriptors(), recorder.counts(),
                                  keypoints.info, marks, landmarks.viewStarts});
    recorder.launch(program, "keepDistinct",
                    program.groups(partsOf<int>(keypoints.info.capacity, program.shape("GROUP")), views), keypoints,
                    found.bests, found.parts, recorder.counts(), pairs);

    const RankedList<Pair> mutual(recorder, pairs.info.capacity);
    recorder.launch(program, "keepMutual", program.groupsOver(pairs.info.capacity), keypoints.info,
                    finder.descriptors(), marks, recorder.counts(), pairs, mutual.list, mutual.keys);
    return strongestFirst(recorder, mutual);
}

namespace reference {

std::vector<Pair> pairWithLandmarks(const Image& input, const FeatureSearch& search, const Landmarks& landmarks)
{
    const Findings found = findFeatures(input, search);
    const auto rowsOf = [](const Descriptors& descriptors) {
        return cv::Mat(descriptors.values).reshape(1, static_cast<int>(descriptors.values.size() / descriptors.length));
    };
    cv::Mat1f distances;
    if (!found.keypoints->empty())
        cv::batchDistance(rowsOf(found.descriptors), rowsOf(landmarks.descriptors), distances, CV_32F, cv::noArray());

    std::vector<Pair> pairs;
    for (int index = 0; index < distances.rows; ++index) {
        for (std::size_t view = 0; view + 1 < landmarks.viewStarts.size(); ++view) {
            std::vector<std::pair<float, std::uint32_t>> marks;
            for (std::uint32_t mark = landmarks.viewStarts[view]; mark < landmarks.viewStarts[view + 1]; ++mark)
                marks.emplace_back(distances(index, mark), mark);
            std::ranges::sort(marks);
            if (marks.size() < 2 || marks[0].first >= nearestToSecond * marks[1].first)
                continue;
            const auto [distance, mark] = marks[0];
            if (cv::countNonZero(distances.col(mark) < distance - mutualSlack) == 0)
                pairs.push_back({(*found.keypoints)[index], static_cast<std::uint32_t>(index), mark, distance,
                                 distance / marks[1].first});
        }
    }
    std::ranges::stable_sort(pairs, {}, &Pair::ratio);
    return pairs;
}

std::shared_ptr<const Landmarks> landmarksBy(const Study& study)
{
    std::vector<Findings> found(study.views.size());
    std::ranges::transform(study.views, found.begin(), [&](const Image& view) {
        return operationOf(study.step).reference(study.step.settings, view).findings;
    });
    return study.conclude(found);
}

} // namespace reference
} // namespace ocellus
