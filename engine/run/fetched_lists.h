#pragma once

#include "engine/run/command_batch.h"

namespace ocellus {

/// A stage's counters and reports, on their way to the host.
class FetchedLists {
public:
    /// Keeps the buffers until fetch().
    FetchedLists(const Recording& recording, std::span<const DeviceBuffer> buffers);

    void fetchCounts(CommandBatch& commands);
    /// Only the first call does anything.
    void fetch(CommandBatch& commands);

    /// The lengths that the lists reached.
    std::span<const std::uint32_t> counts() const;
    bool allFit() const;
    /// On a worker if that takes long.
    Routine collect(Errand& errand, int frame, Findings& findings) const;

private:
    const Recording* recording_;
    DeviceBuffer counters_;
    std::vector<DeviceBuffer> reports_;
    Memory fetchedCounts_;
    std::vector<Memory> fetchedReports_;
};

} // namespace ocellus
