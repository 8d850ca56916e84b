#pragma once

#include "engine/base/span.h"
#include "engine/platform/files.h"

#include <map>
#include <set>
#include <vector>

namespace ocellus::io {

/// Streams spans to a file in Chrome's trace format, which Perfetto opens. Each device appears as a process. Spans on
/// one track never overlap, since Perfetto would drop or misplace them.
class TraceWriter {
public:
    /// Times count from `origin`.
    explicit TraceWriter(const std::string& path, Clock::time_point origin = Clock::now());

    void write(std::span<const Span> spans, const std::string& device, std::uint64_t job = 0);
    void commit();

    /// A span's "tid" is `tracksPerLane` times its lane (counted from 1), plus its thread. A span that would overlap
    /// another goes on an extra row, and each row adds `tracksPerRow`.
    static constexpr int tracksPerLane = 100;
    static constexpr int tracksPerRow = 1000;

private:
    struct Process {
        int id = 0;
        std::set<int> namedTracks;
        std::map<int, std::vector<Clock::time_point>> rowEnds; ///< Keyed by the first row's track
        std::size_t heldBytes = 0;
    };

    void addEvent(std::string_view fields);
    void addSpan(const Span& span, int track, Process& process, std::uint64_t job);

    platform::StagedFile file_;
    Clock::time_point origin_;
    std::map<std::string, Process> processes_;
    bool hasEvents_ = false;
};

} // namespace ocellus::io
