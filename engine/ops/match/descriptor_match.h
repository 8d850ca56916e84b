#pragma once

#include "engine/ops/match/reference_features.h"

namespace ocellus::ops {

/// A frame's keypoint and the reference feature that it matches, like cv::DMatch. Mirrors kernels/match/nearest.cl.
struct DescriptorMatch {
    Keypoint keypoint;
    std::uint32_t index;      ///< Among the frame's keypoints
    std::uint32_t trainIndex; ///< Among the reference image's features
    float distance;           ///< Euclidean, between the two descriptors
    float ratio;              ///< Of `distance` to the second-nearest feature's
};

/// The keypoint search to run on each frame, for matching with this descriptor.
FeatureSearch searchFor(DescriptorKind descriptor);

/// Records keypoint detection and descriptor matching. Only matches that pass the ratio test and the cross-check are
/// kept, lowest ratio first.
opencl::AppendBuffer<DescriptorMatch> matchDescriptors(opencl::Recorder& recorder, const opencl::DeviceImage& input,
                                                       const FeatureSearch& search, const ReferenceFeatures& features);

namespace reference {

std::vector<DescriptorMatch> matchDescriptors(const Image& input, const FeatureSearch& search,
                                              const ReferenceFeatures& features);

/// Extracts a reference image's features on the CPU.
std::shared_ptr<const ReferenceFeatures> extractReferenceFeatures(const ReferencePreparation& preparation);

} // namespace reference
} // namespace ocellus::ops
