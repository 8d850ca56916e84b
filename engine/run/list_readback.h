#pragma once

#include "engine/run/command_batch.h"

namespace ocellus {

/// A stage's counters and reports, on their way to the host.
class ListReadback {
public:
    /// Keeps the buffers until fetch().
    ListReadback(const Recording& recording, std::span<const DeviceBuffer> buffers);

    void fetchCounts(CommandBatch& commands);
    /// Only the first call does anything.
    void fetch(CommandBatch& commands);

    /// The lengths that the lists reached.
    std::span<const std::uint32_t> counts() const;
    bool allFit() const;
    /// On a worker if that takes long.
    Task collect(JobContext& context, int frame, Detections& detections) const;

private:
    const Recording* recording_;
    DeviceBuffer counters_;
    std::vector<DeviceBuffer> readbacks_;
    Memory fetchedCounts_;
    std::vector<Memory> fetchedItems_;
};

} // namespace ocellus
