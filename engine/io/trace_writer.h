#pragma once

#include "engine/core/files.h"
#include "engine/core/span.h"

#include <set>

namespace ocellus {

/// Writes spans as they come, in Chrome's trace format, which Perfetto opens.
class TraceWriter {
public:
    /// Times count from `origin`.
    TraceWriter(const std::string& path, std::string_view device, Clock::time_point origin = Clock::now());

    void write(std::span<const Span> spans);
    void commit();

private:
    StagedFile file_;
    Clock::time_point origin_;
    std::set<int> namedTracks_;
};

} // namespace ocellus
