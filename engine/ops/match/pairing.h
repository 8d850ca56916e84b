#pragma once

#include "engine/ops/match/landmarks.h"

namespace ocellus {

/// A keypoint of the frame and the landmark that it resembles. As in kernels/match/nearest.cl.
struct Pair {
    Keypoint keypoint;
    std::uint32_t index, landmark;
    float distance, ratio;
};

/// The frame's side of a search for landmarks with this descriptor.
FeatureSearch searchFor(DescriptorKind descriptor);

/// Records the search for keypoints and their pairing. The surest pairs come first.
DeviceList<Pair> pairWithLandmarks(Recorder& recorder, const DeviceImage& input, const FeatureSearch& search,
                                   const Landmarks& landmarks);

namespace reference {

std::vector<Pair> pairWithLandmarks(const Image& input, const FeatureSearch& search, const Landmarks& landmarks);

/// Studies the picture with no device.
std::shared_ptr<const Landmarks> landmarksBy(const Study& study);

} // namespace reference
} // namespace ocellus
