#pragma once

#include "engine/cl/recorder.h"

namespace ocellus {

/// As in kernels/match/best_two.cl.
struct BestTwo {
    float first, second;
    std::int32_t firstIndex, secondIndex;
};

/// For each part of each view, a row with every descriptor's two nearest landmarks.
struct PartialMatches {
    Buffer<BestTwo> bests;
    int parts = 1; ///< To a view
};

struct DescriptorSets {
    int length = 0; ///< Of a descriptor: 64 or 128
    Buffer<float> descriptors;
    Buffer<std::uint32_t> counts;
    ListInfo list; ///< Of the descriptors
    Buffer<float> trainDescriptors;
    std::span<const std::uint32_t> viewStarts;
};

PartialMatches findTwoNearest(Recorder& recorder, const DescriptorSets& sets);

} // namespace ocellus
