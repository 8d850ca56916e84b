#pragma once

#include "engine/opencl/recorder.h"

namespace ocellus::ops {

/// A query's two nearest train descriptors: their dot products and indices. Mirrors kernels/match/best_two.cl.
struct BestTwo {
    float first, second;
    std::int32_t firstIndex, secondIndex;
};

/// For each partition of each view's train descriptors, a row with every query's two nearest.
struct PartialMatches {
    opencl::Buffer<BestTwo> bests;
    int parts = 1; ///< Partitions per view
};

/// The query and train descriptors of a brute-force match. The train descriptors are grouped by view.
struct DescriptorSets {
    int length = 0; ///< Of a descriptor: 64 or 128
    opencl::Buffer<float> descriptors;
    opencl::Buffer<std::uint32_t> counts;
    opencl::ListInfo list; ///< Of the query descriptors
    opencl::Buffer<float> trainDescriptors;
    std::span<const std::uint32_t> viewStarts;
};

PartialMatches findTwoNearest(opencl::Recorder& recorder, const DescriptorSets& sets);

} // namespace ocellus::ops
