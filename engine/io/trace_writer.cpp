#include "engine/io/trace_writer.h"

#include "engine/io/json_text.h"

namespace ocellus {

TraceWriter::TraceWriter(const std::string& path, std::string_view device, Clock::time_point origin)
    : file_(path), origin_(origin)
{
    file_.append("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n");
    file_.append(
        fmt::format(R"({{"ph": "M", "pid": 1, "name": "process_name", "args": {{"name": {}}}}})", jsonString(device)));
}

void TraceWriter::write(std::span<const Span> spans)
{
    std::string text;
    for (const Span& span : spans) {
        constexpr int tracksPerLane = 100;
        const int track = (static_cast<int>(span.lane) + 1) * tracksPerLane + span.thread;
        if (namedTracks_.insert(track).second) {
            text +=
                ",\n" +
                fmt::format(R"({{"ph": "M", "pid": 1, "tid": {}, "name": "thread_name", "args": {{"name": "{}"}}}})",
                            track, nameOf(span.lane));
        }
        text +=
            ",\n" +
            fmt::format(R"({{"ph": "X", "pid": 1, "tid": {}, "cat": "{}", "name": {}, "ts": {:.3f}, "dur": {:.3f}, )"
                        R"("args": {{"frame": {}, "step": {}, "bytes": {}, "estimated": {}}}}})",
                        track, nameOf(span.lane), jsonString(span.name), 1000 * inMilliseconds(span.start - origin_),
                        1000 * inMilliseconds(span.duration()), span.frame, span.step, span.bytes, span.estimated);
    }
    file_.append(text);
}

void TraceWriter::commit()
{
    file_.append("\n]}\n");
    file_.commit();
}

} // namespace ocellus
