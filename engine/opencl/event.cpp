#include "engine/opencl/event.h"

#include "engine/opencl/opencl.h"

#include <algorithm>
#include <atomic>

namespace ocellus::opencl {
namespace {

using std::chrono::nanoseconds;

std::uint64_t nextSequence()
{
    static std::atomic<std::uint64_t> count;
    return count++;
}

/// Negative for a failure.
cl_int statusOf(cl_event event)
{
    cl_int status = CL_COMPLETE;
    const cl_int asked =
        event ? clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) : CL_SUCCESS;
    return asked == CL_SUCCESS ? status : asked;
}

/// Some drivers, such as Mesa's rusticl, return small constants instead of timestamps.
bool isPlausible(const TimedCommand& command, Clock::time_point seenComplete)
{
    constexpr std::int64_t largestConstant = 1000;
    constexpr std::chrono::milliseconds slack(1);
    const auto& [queued, start, end, submitted] = command.times;
    return queued > largestConstant && queued <= start && start <= end &&
           nanoseconds(end - queued) <= (seenComplete - command.span.start) * 1.01 + slack;
}

} // namespace

Event::Event(_cl_event* event) : event_(event, clReleaseEvent), sequence_(nextSequence()) {}

bool Event::isComplete() const
{
    const cl_int status = queryStatus();
    if (status < 0)
        fail(cl::Error(status, "a queued command"));
    return status == CL_COMPLETE;
}

bool Event::hasEnded() const noexcept
{
    return queryStatus() <= CL_COMPLETE;
}

int Event::queryStatus() const noexcept
{
    if (isSeenComplete_)
        return CL_COMPLETE;
    const cl_int status = statusOf(handle());
    isSeenComplete_ = status == CL_COMPLETE;
    if (isSeenComplete_)
        wait(); // Only a wait, not a status query, guarantees that the host sees what the command wrote.
    return status;
}

void Event::wait() const noexcept
{
    if (cl_event event = handle())
        clWaitForEvents(1, &event);
}

DeviceTimes Event::times() const
{
    const auto read = [this](cl_profiling_info what) {
        cl_ulong time = 0;
        clGetEventProfilingInfo(handle(), what, sizeof time, &time, nullptr);
        return static_cast<std::int64_t>(time);
    };
    return {read(CL_PROFILING_COMMAND_QUEUED), read(CL_PROFILING_COMMAND_START), read(CL_PROFILING_COMMAND_END),
            read(CL_PROFILING_COMMAND_SUBMIT)};
}

std::vector<Span> onHostClock(std::span<const TimedCommand> commands, Clock::time_point seenComplete)
{
    // A command is queued just after the host read its clock, so each gives a lower bound on the device's zero.
    Clock::time_point deviceZero = Clock::time_point::min();
    for (const TimedCommand& command : commands) {
        if (isPlausible(command, seenComplete))
            deviceZero = std::max(deviceZero, command.span.start - nanoseconds(command.times.queued));
    }

    std::vector<Span> spans;
    for (const TimedCommand& command : commands) {
        Span& span = spans.emplace_back(command.span);
        span.estimated = !isPlausible(command, seenComplete);
        span.end = span.estimated ? seenComplete : deviceZero + nanoseconds(command.times.end);
        if (span.estimated)
            continue;
        const auto& [queued, start, end, submitted] = command.times;
        span.start = deviceZero + nanoseconds(start);
        span.sinceQueued = nanoseconds(start - queued);
        span.sinceSubmitted = nanoseconds(start - std::clamp(submitted, queued, start));
    }
    return spans;
}

} // namespace ocellus::opencl
