#pragma once

#include "engine/opencl/recorder.h"

namespace ocellus {

/// A query's two nearest train descriptors: their dot products and indices. Mirrors kernels/match/best_two.cl.
struct BestTwo {
    float first, second;
    std::int32_t firstIndex, secondIndex;
};

/// For each partition of each view's train descriptors, a row with every query's two nearest.
struct PartialMatches {
    Buffer<BestTwo> bests;
    int parts = 1; ///< Partitions per view
};

/// The query and train descriptors of a brute-force match. The train descriptors are grouped by view.
struct DescriptorSets {
    int length = 0; ///< Of a descriptor: 64 or 128
    Buffer<float> descriptors;
    Buffer<std::uint32_t> counts;
    ListInfo list; ///< Of the query descriptors
    Buffer<float> trainDescriptors;
    std::span<const std::uint32_t> viewStarts;
};

PartialMatches findTwoNearest(Recorder& recorder, const DescriptorSets& sets);

} // namespace ocellus
