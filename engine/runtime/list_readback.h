#pragma once

#include "engine/runtime/interpreter.h"

namespace ocellus::runtime {

/// Downloads a recording's list counters and read-back lists, and converts them to detections.
///
/// Call fetch() after enqueueing the recording, and wait for the batch. Then check allFit(), and await collect().
class ListReadback {
public:
    /// Keeps the buffers alive for fetch().
    ListReadback(const opencl::Recording& recording, const Interpreter& interpreter);

    /// Like fetch(), but only the counters. Use one or the other.
    void fetchCounts(CommandBatch& commands);
    /// Enqueues the download of the counters and the lists. Calls after the first do nothing.
    void fetch(CommandBatch& commands);

    /// The length that each list reached, which may exceed its capacity.
    std::span<const std::uint32_t> counts() const;
    bool allFit() const;
    /// Replaces `detections` with what the lists hold. Conversions that are marked as slow run on a worker thread.
    Task collect(JobContext& context, int frame, Detections& detections) const;

private:
    const opencl::Recording* recording_;
    opencl::DeviceBuffer counters_;
    std::vector<opencl::DeviceBuffer> readbacks_;
    Memory fetchedCounts_;
    std::vector<Memory> fetchedItems_;
};

} // namespace ocellus::runtime
