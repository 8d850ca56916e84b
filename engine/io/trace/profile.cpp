#include "engine/io/trace/profile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace ocellus::io {
namespace {

using Intervals = std::vector<TimeRange>;

/// Sorts the intervals and merges those that overlap.
Intervals merged(Intervals intervals)
{
    std::ranges::sort(intervals, {}, &TimeRange::start);
    Intervals result;
    for (const TimeRange& next : intervals) {
        if (!result.empty() && next.start <= result.back().end)
            result.back() = result.back().united(next);
        else
            result.push_back(next);
    }
    return result;
}

double totalOf(const Intervals& intervals)
{
    return std::transform_reduce(intervals.begin(), intervals.end(), 0.0, std::plus(),
                                 [](const TimeRange& interval) { return inMilliseconds(interval.length()); });
}

Intervals unionOf(Intervals some, const Intervals& more)
{
    some.insert(some.end(), more.begin(), more.end());
    return merged(std::move(some));
}

/// The total length of the intersection. Both lists must be merged.
double commonTime(const Intervals& a, const Intervals& b)
{
    return totalOf(a) + totalOf(b) - totalOf(unionOf(a, b));
}

class BottleneckAnalyser {
public:
    void add(const Span& span, TimeRange range)
    {
        LaneWork& lane = lanes_.at(static_cast<std::size_t>(span.lane));
        lane.intervals.push_back(TimeRange::of(span).intersected(range));
        Stage& stage = lane.stages[isDeviceLane(span.lane) ? "" : span.name];
        stage.intervals.push_back(lane.intervals.back());
        stage.threads.insert(span.thread);
        const TimeRange inFlight = TimeRange{span.start - span.sinceQueued, span.end}.intersected(range);
        inFlight_.push_back(inFlight);
        hasEstimates_ |= span.estimated;

        // An upload waits for no other command, so only the device can have held it back.
        if (span.lane == Lane::Upload && inFlight.start < span.start)
            readyUploads_.push_back({inFlight.start, span.start});
    }

    std::optional<Diagnosis> conclude()
    {
        inFlight_ = merged(std::move(inFlight_));
        const double active = totalOf(inFlight_);
        if (active <= 0)
            return std::nullopt;

        Diagnosis diagnosis;
        double max = 0;
        for (const Lane lane : {Lane::Decode, Lane::Upload, Lane::Compute, Lane::Download, Lane::Encode}) {
            if (const double load = loadOf(lane); load > max) {
                max = load;
                diagnosis.bottleneck = lane;
            }
        }
        const Intervals& kernels = intervalsOf(Lane::Compute);
        diagnosis.computeFraction = totalOf(kernels) / active;
        diagnosis.isMostlyIdle = active < inMilliseconds(inFlight_.back().end - inFlight_.front().start) / 2;

        const Intervals copies = unionOf(intervalsOf(Lane::Upload), intervalsOf(Lane::Download));
        if (hasEstimates_)
            diagnosis.overlap = Diagnosis::Overlap::Unknown;
        if (hasEstimates_ || totalOf(copies) <= 0)
            return diagnosis;
        // Less overlap than this is just clock synchronisation error.
        constexpr double minFraction = 0.02;
        diagnosis.overlapFraction = commonTime(copies, kernels) / totalOf(copies);
        if (diagnosis.overlapFraction >= minFraction)
            diagnosis.overlap = Diagnosis::Overlap::Some;
        else if (commonTime(merged(readyUploads_), kernels) > totalOf(kernels) / 4)
            diagnosis.overlap = Diagnosis::Overlap::Never;
        return diagnosis;
    }

private:
    /// The host's spans of one name. The stages of a lane overlap, so the slowest one limits it.
    struct Stage {
        Intervals intervals;
        std::set<int> threads;
    };

    struct LaneWork {
        Intervals intervals;
        std::map<std::string_view, Stage> stages;
    };

    const Intervals& intervalsOf(Lane lane) const { return lanes_.at(static_cast<std::size_t>(lane)).intervals; }

    /// Merges the lane's intervals, and returns how long its slowest stage takes when spread over all its threads.
    double loadOf(Lane which)
    {
        LaneWork& lane = lanes_.at(static_cast<std::size_t>(which));
        lane.intervals = merged(std::move(lane.intervals));
        double load = 0;
        for (auto& [name, stage] : lane.stages) {
            const double work = totalOf(stage.intervals);
            const double busy = totalOf(merged(std::move(stage.intervals)));
            // Threads that never run concurrently, as for single previews, do not share the load.
            constexpr double minConcurrency = 1.05;
            const bool isShared = !isDeviceLane(which) && work > minConcurrency * busy;
            load = std::max(load, isShared ? work / static_cast<double>(stage.threads.size()) : busy);
        }
        return load;
    }

    std::array<LaneWork, laneNames.size()> lanes_;
    Intervals inFlight_, readyUploads_;
    bool hasEstimates_ = false;
};

struct Timings {
    std::vector<double> runs;
    double compiling = 0;
};

/// By the nearest rank.
double percentile(std::vector<double>& values, double fraction)
{
    const auto nth = values.begin() + static_cast<int>(std::ceil(fraction * static_cast<double>(values.size()))) - 1;
    std::ranges::nth_element(values, nth);
    return *nth;
}

} // namespace

Profile profileOf(std::span<const SharedSpanBatch> batches, TimeRange range)
{
    BottleneckAnalyser analyser;
    std::map<std::string_view, Timings> timings;
    std::string_view device;
    for (const SharedSpanBatch& batch : batches) {
        for (const Span& span : batch->spans) {
            if (span.lane == Lane::Compile)
                timings[span.name].compiling += inMilliseconds(span.duration());
            if (span.lane == Lane::Compile || !range.intersects(TimeRange::of(span)))
                continue;
            device = batch->device;
            analyser.add(span, range);
            if (span.lane == Lane::Compute && !span.estimated)
                timings[span.name].runs.push_back(inMilliseconds(span.duration()));
        }
    }

    Profile profile{analyser.conclude()};
    if (profile.diagnosis)
        profile.diagnosis->device = device;
    for (auto& [name, timing] : timings) {
        std::vector<double>& runs = timing.runs;
        if (runs.empty())
            continue;
        profile.kernels.push_back({std::string(name), static_cast<int>(runs.size()), percentile(runs, 0.5),
                                   percentile(runs, 0.95), std::reduce(runs.begin(), runs.end()), timing.compiling});
    }
    std::ranges::stable_sort(profile.kernels, std::greater(), &KernelStats::total);
    return profile;
}

const Span* predecessorOf(const Span& span, std::span<const Span* const> frame)
{
    const Span* latest = nullptr;
    for (const Span* other : frame) {
        if (other->lane < span.lane && other->start <= span.start && (!latest || other->end > latest->end))
            latest = other;
    }
    return latest;
}

} // namespace ocellus::io
