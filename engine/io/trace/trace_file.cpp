#include "engine/io/trace/trace_file.h"

#include "engine/base/text.h"
#include "engine/io/trace/trace_writer.h"

#include <nlohmann/json.hpp>

#include <climits>
#include <cmath>

namespace ocellus::io {
namespace {

using Json = nlohmann::json;

double numberIn(const Json& object, const char* key, double max, double defaultValue = 0)
{
    const auto found = object.find(key);
    if (found == object.end())
        return defaultValue;
    const std::optional<double> number =
        found->is_number() ? found->get<double>() : parseNumber(found->is_string() ? found->get<std::string>() : "");
    if (!number || std::abs(*number) > max)
        throw Error(ErrorKind::File, "an event's \"{}\" is not a number within {}", key, max);
    return *number;
}

int intIn(const Json& object, const char* key, int defaultValue = 0)
{
    return static_cast<int>(numberIn(object, key, INT_MAX, defaultValue));
}

std::size_t countIn(const Json& object, const char* key)
{
    return static_cast<std::size_t>(std::max(numberIn(object, key, 1e18), 0.0));
}

Clock::duration durationIn(const Json& object, const char* key)
{
    constexpr double longest = 1e15;
    return std::chrono::nanoseconds(std::llround(1000 * numberIn(object, key, longest)));
}

class TraceBuilder {
public:
    void add(const Json& event)
    {
        static const Json none = Json::object();
        const Json& arguments = event.contains("args") ? event["args"] : none;
        const std::string phase = event.value("ph", "");
        const int processId = intIn(event, "pid");
        Process& process = processes_[processId];
        if (phase == "M" && event.value("name", "") == "process_name")
            process.device = arguments.value("name", "");
        if (phase == "C")
            process.heldBytes = countIn(arguments, "bytes");
        const auto* lane = std::ranges::find(laneNames, event.value("cat", ""));
        if (lane == laneNames.end())
            return;

        const Clock::time_point time(durationIn(event, "ts"));
        Span span{static_cast<Lane>(lane - laneNames.begin()), *names_->insert(event.value("name", "")).first, time,
                  time};
        if (phase == "B") {
            process.compilingSince = time;
        } else if (phase == "E" && span.lane == Lane::Compile) {
            span.start = std::min(process.compilingSince, time);
            batches_.push_back({process.device, 0, {span}});
        } else if (phase == "X") {
            span.end += std::max(durationIn(event, "dur"), Clock::duration{});
            span.frame = intIn(arguments, "frame");
            span.step = intIn(arguments, "step", -1);
            span.thread = std::abs(intIn(event, "tid")) % TraceWriter::tracksPerLane;
            span.bytes = countIn(arguments, "bytes");
            span.estimated = arguments.value("estimated", false);
            span.sinceQueued = durationIn(arguments, "since-queued");
            span.sinceSubmitted = durationIn(arguments, "since-submitted");
            span.items = arguments.value("items", span.items);
            span.group = arguments.value("group", span.group);
            span.heldBytes = isDeviceLane(span.lane) ? process.heldBytes : 0;
            addToBatch(span, process.device, countIn(arguments, "job"));
        }
    }

    std::vector<SharedSpanBatch> finish()
    {
        if (batches_.empty())
            throw Error(ErrorKind::File, "it holds no spans of an Ocellus trace");
        std::ranges::stable_sort(batches_, {}, [](const SpanBatch& batch) { return batch.spans.front().start; });
        std::vector<SharedSpanBatch> shared;
        for (SpanBatch& batch : batches_) {
            batch.names = names_;
            shared.push_back(std::make_shared<SpanBatch>(std::move(batch)));
        }
        return shared;
    }

private:
    struct Process {
        std::string device;
        std::size_t heldBytes = 0;
        Clock::time_point compilingSince;
    };

    void addToBatch(const Span& span, const std::string& device, std::uint64_t job)
    {
        const auto continues = [&](const SpanBatch& last) {
            return !last.isCompilation() && last.device == device && last.job == job && last.frame() == span.frame;
        };
        if (batches_.empty() || !continues(batches_.back()))
            batches_.push_back({device, job});
        batches_.back().spans.push_back(span);
    }

    std::map<int, Process> processes_;
    std::vector<SpanBatch> batches_;
    std::shared_ptr<std::set<std::string>> names_ = std::make_shared<std::set<std::string>>();
};

std::vector<SharedSpanBatch> parseTrace(std::string_view text)
{
    // Each event is discarded once read, so that a long trace is never held in memory as JSON values.
    constexpr int eventDepth = 2;
    constexpr int maxDepth = 16;
    TraceBuilder builder;
    const auto take = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > maxDepth)
            throw Error(ErrorKind::File, "it is nested more than {} deep", maxDepth);
        if (event != Json::parse_event_t::object_end || depth != eventDepth)
            return true;
        builder.add(parsed);
        return false;
    };
    try {
        std::ignore = Json::parse(text, take, true, true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error(ErrorKind::File, "this is not a trace: {:.200}", message.substr(message.find("] ") + 2));
    }
    return builder.finish();
}

} // namespace

bool isTraceFile(const std::string& path)
{
    try {
        return decodeText(platform::InputFile(path).head(512)).find("\"traceEvents\"") != std::string::npos;
    } catch (const Error&) {
        return false;
    }
}

std::vector<SharedSpanBatch> loadTrace(const std::string& path)
{
    constexpr std::size_t largestFile = 1'000'000'000;
    return platform::whileReading(path,
                                  [&] { return parseTrace(decodeText(platform::InputFile(path).all(largestFile))); });
}

void saveTrace(std::span<const SharedSpanBatch> batches, const std::string& path)
{
    Clock::time_point origin = Clock::time_point::max();
    for (const SharedSpanBatch& batch : batches)
        origin = std::min(origin, batch->range().start);
    TraceWriter writer(path, origin);
    for (const SharedSpanBatch& batch : batches)
        writer.write(batch->spans, batch->device, batch->job);
    writer.commit();
}

} // namespace ocellus::io
