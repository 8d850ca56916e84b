#include "engine/ops/match/descriptor_match.h"

#include "engine/ops/common/ranking.h"
#include "engine/ops/match/two_nearest.h"
#include "kernels/features/surf_constants.h"
#include "kernels/match/match_constants.h"

#include <opencv2/core.hpp>

namespace ocellus::ops {

FeatureSearch searchFor(DescriptorKind descriptor)
{
    // No threshold, so that a low-contrast frame gives as many keypoints as a high-contrast one.
    constexpr int maxKeypoints = 8000;
    return {.octaves = MaxOctaves,
            .threshold = 0,
            .maxCount = maxKeypoints,
            .descriptor = descriptor,
            .needsDescriptors = true};
}

opencl::AppendBuffer<DescriptorMatch> matchDescriptors(opencl::Recorder& recorder, const opencl::DeviceImage& input,
                                                       const FeatureSearch& search, const ReferenceFeatures& features)
{
    const FeatureFinder finder(recorder, input, search);
    recorder.endPass();
    const opencl::AppendBuffer<Keypoint>& keypoints = finder.keypoints();
    const opencl::Program program =
        recorder.program("match/nearest.cl", {{"LENGTH", std::to_string(search.descriptorLength())}});
    const opencl::Buffer<float> trainDescriptors = recorder.constants<float>(features.descriptors.values);
    const auto pairs = recorder.list<DescriptorMatch>(keypoints.info.capacity);
    const auto views = static_cast<int>(features.viewStarts.size()) - 1;
    const PartialMatches found =
        findTwoNearest(recorder, {static_cast<int>(search.descriptorLength()), finder.descriptors(), recorder.counts(),
                                  keypoints.info, trainDescriptors, features.viewStarts});
    recorder.launch(program, "ratioTest",
                    program.groups(ceilDiv<int>(keypoints.info.capacity, program.parameter("GROUP")), views), keypoints,
                    found.bests, found.parts, recorder.counts(), pairs);

    const RankedList<DescriptorMatch> mutual(recorder, pairs.info.capacity);
    recorder.launch(program, "crossCheck", program.groupsOver(pairs.info.capacity), keypoints.info,
                    finder.descriptors(), trainDescriptors, recorder.counts(), pairs, mutual.list, mutual.keys);
    return strongestFirst(recorder, mutual);
}

namespace reference {

std::vector<DescriptorMatch> matchDescriptors(const Image& input, const FeatureSearch& search,
                                              const ReferenceFeatures& features)
{
    const Table found = findFeatures(input, search);
    const std::vector<Keypoint> keypoints = found.shapesAs<Keypoint>();
    const Descriptors queries = Descriptors::of(found);
    const auto rowsOf = [](const Descriptors& descriptors) {
        return cv::Mat(descriptors.values).reshape(1, static_cast<int>(descriptors.values.size() / descriptors.length));
    };
    cv::Mat1f distances;
    if (!keypoints.empty())
        cv::batchDistance(rowsOf(queries), rowsOf(features.descriptors), distances, CV_32F, cv::noArray());

    std::vector<DescriptorMatch> pairs;
    for (int index = 0; index < distances.rows; ++index) {
        for (std::size_t view = 0; view + 1 < features.viewStarts.size(); ++view) {
            std::vector<std::pair<float, std::uint32_t>> candidates;
            for (std::uint32_t trainIndex = features.viewStarts[view]; trainIndex < features.viewStarts[view + 1];
                 ++trainIndex)
                candidates.emplace_back(distances(index, trainIndex), trainIndex);
            std::ranges::sort(candidates);
            if (candidates.size() < 2 || candidates[0].first >= maxDistanceRatio * candidates[1].first)
                continue;
            const auto [distance, trainIndex] = candidates[0];
            if (cv::countNonZero(distances.col(trainIndex) < distance - crossCheckSlack) == 0)
                pairs.push_back({keypoints[index], static_cast<std::uint32_t>(index), trainIndex, distance,
                                 distance / candidates[1].first});
        }
    }
    std::ranges::stable_sort(pairs, {}, &DescriptorMatch::ratio);
    return pairs;
}

std::shared_ptr<const ReferenceFeatures> extractReferenceFeatures(const ReferencePreparation& preparation)
{
    std::vector<Detections> found(preparation.views.size());
    std::ranges::transform(preparation.views, found.begin(), [&](const Image& view) {
        return operationOf(preparation.step).reference(preparation.step.settings, view).detections;
    });
    return preparation.buildFeatures(found);
}

} // namespace reference
} // namespace ocellus::ops
