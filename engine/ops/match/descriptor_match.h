#pragma once

#include "engine/ops/match/reference_features.h"

namespace ocellus {

/// A keypoint of the frame and the landmark that it resembles. As in kernels/match/nearest.cl.
struct DescriptorMatch {
    Keypoint keypoint;
    std::uint32_t index, trainIndex;
    float distance, ratio;
};

/// The frame's side of a search for landmarks with this descriptor.
FeatureSearch searchFor(DescriptorKind descriptor);

/// Records the search for keypoints and their pairing. The surest pairs come first.
AppendBuffer<DescriptorMatch> matchDescriptors(Recorder& recorder, const DeviceImage& input,
                                               const FeatureSearch& search, const ReferenceFeatures& features);

namespace reference {

std::vector<DescriptorMatch> matchDescriptors(const Image& input, const FeatureSearch& search,
                                              const ReferenceFeatures& features);

/// Studies the picture with no device.
std::shared_ptr<const ReferenceFeatures> extractReferenceFeatures(const ReferencePreparation& preparation);

} // namespace reference
} // namespace ocellus
