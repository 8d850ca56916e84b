#pragma once

#include "engine/runtime/interpreter.h"

namespace ocellus::runtime {

/// Downloads a recording's list counters and read-back lists, and converts them to detections.
class ListReadback {
public:
    /// Keeps the buffers alive for fetch().
    ListReadback(const opencl::Recording& recording, const Interpreter& interpreter);

    void fetchCounts(CommandBatch& commands);
    /// Downloads the counters and the lists. Calls after the first do nothing.
    void fetch(CommandBatch& commands);

    /// The lengths that the lists reached, which may exceed their capacities.
    std::span<const std::uint32_t> counts() const;
    bool allFit() const;
    /// Runs each Readback's `collect`, on a worker thread if any is slow.
    Task collect(JobContext& context, int frame, Detections& detections) const;

private:
    const opencl::Recording* recording_;
    opencl::DeviceBuffer counters_;
    std::vector<opencl::DeviceBuffer> readbacks_;
    Memory fetchedCounts_;
    std::vector<Memory> fetchedItems_;
};

} // namespace ocellus::runtime
