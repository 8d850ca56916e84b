#include "engine/io/trace/trace_writer.h"

#include "engine/io/tables/json_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace ocellus::io {
namespace {

double inMicroseconds(Clock::duration duration)
{
    return 1000 * inMilliseconds(duration);
}

/// Places the span on the first row that has room, and returns that row. A measured span keeps its times.
///
/// An estimated span only says that its command ran sometime between being enqueued and the end of its frame. A queue
/// runs one command at a time, so the span starts after the previous one. `remaining` is the number of commands,
/// including this one, that evenly share the time up to that end.
int assignRow(Span& span, int remaining, std::vector<Clock::time_point>& rowEnds)
{
    // Keeps rounding in a reader from making two neighbours overlap.
    constexpr std::chrono::nanoseconds gap(10);
    auto row = std::ranges::find_if(rowEnds, [&](Clock::time_point end) {
        return end <= span.start || (span.estimated && end + gap * remaining < span.end);
    });
    if (row == rowEnds.end())
        row = rowEnds.insert(row, span.start);
    if (*row > span.start)
        span.start = *row + gap;
    span.end = span.start + span.duration() / remaining;
    *row = span.end;
    return static_cast<int>(row - rowEnds.begin());
}

} // namespace

TraceWriter::TraceWriter(const std::string& path, Clock::time_point origin) : file_(path), origin_(origin)
{
    file_.append(R"({"displayTimeUnit": "ms", "traceEvents": [)");
}

void TraceWriter::addEvent(std::string_view fields)
{
    file_.append(fmt::format("{}\n{{{}}}", std::exchange(hasEvents_, true) ? "," : "", fields));
}

void TraceWriter::write(std::span<const Span> spans, const std::string& device, std::uint64_t job)
{
    const auto [entry, isNew] = processes_.try_emplace(device, Process{static_cast<int>(processes_.size()) + 1});
    Process& process = entry->second;
    if (isNew)
        addEvent(fmt::format(R"("ph": "M", "pid": {}, "name": "process_name", "args": {{"name": {}}})", process.id,
                             jsonString(device)));

    std::map<std::pair<Lane, Clock::time_point>, int> estimatesByEnd;
    for (const Span& span : spans) {
        if (span.estimated)
            ++estimatesByEnd[{span.lane, span.end}];
    }
    for (Span span : spans) {
        const int track = (static_cast<int>(span.lane) + 1) * tracksPerLane + span.thread;
        const int remaining = span.estimated ? estimatesByEnd[{span.lane, span.end}]-- : 1;
        const int row = assignRow(span, remaining, process.rowEnds[track]);
        addSpan(span, track + row * tracksPerRow, process, job);
    }
}

void TraceWriter::addSpan(const Span& span, int track, Process& process, std::uint64_t job)
{
    const double start = inMicroseconds(span.start - origin_);
    if (process.namedTracks.insert(track).second) {
        addEvent(fmt::format(R"("ph": "M", "pid": {}, "tid": {}, "name": "thread_name", "args": {{"name": "{}"}})",
                             process.id, track, nameOf(span.lane)));
    }
    const std::string common = fmt::format(R"("pid": {}, "tid": {}, "cat": "{}", "name": {})", process.id, track,
                                           nameOf(span.lane), jsonString(span.name));
    if (span.lane == Lane::Compile) {
        // Written as a begin/end pair, since scripts assume that every "X" event belongs to a frame.
        addEvent(fmt::format(R"("ph": "B", {}, "ts": {:.3f})", common, start));
        addEvent(fmt::format(R"("ph": "E", {}, "ts": {:.3f})", common, inMicroseconds(span.end - origin_)));
        return;
    }
    if (isDeviceLane(span.lane) && std::exchange(process.heldBytes, span.heldBytes) != span.heldBytes) {
        addEvent(fmt::format(R"("ph": "C", "pid": {}, "name": "device memory", "ts": {:.3f}, "args": {{"bytes": {}}})",
                             process.id, start, span.heldBytes));
    }
    addEvent(
        fmt::format(R"("ph": "X", {}, "ts": {:.3f}, "dur": {:.3f}, "args": {{"frame": {}, "step": {}, "bytes": {}, )"
                    R"("estimated": {}, "job": {}, "since-queued": {:.3f}, "since-submitted": {:.3f}, )"
                    R"("items": [{}], "group": [{}]}})",
                    common, start, inMicroseconds(span.duration()), span.frame, span.step, span.bytes, span.estimated,
                    job, inMicroseconds(span.sinceQueued), inMicroseconds(span.sinceSubmitted),
                    fmt::join(span.items, ", "), fmt::join(span.group, ", ")));
}

void TraceWriter::commit()
{
    file_.append("\n]}\n");
    file_.commit();
}

} // namespace ocellus::io
