#include "engine/trace/profile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace ocellus {
namespace {

using Stretches = std::vector<TimeRange>;

/// In order, and with none touching another.
Stretches merged(Stretches stretches)
{
    std::ranges::sort(stretches, {}, &TimeRange::start);
    Stretches result;
    for (const TimeRange& next : stretches) {
        if (!result.empty() && next.start <= result.back().end)
            result.back() = result.back().united(next);
        else
            result.push_back(next);
    }
    return result;
}

double totalOf(const Stretches& stretches)
{
    return std::transform_reduce(stretches.begin(), stretches.end(), 0.0, std::plus(),
                                 [](const TimeRange& stretch) { return inMilliseconds(stretch.length()); });
}

Stretches unionOf(Stretches some, const Stretches& more)
{
    some.insert(some.end(), more.begin(), more.end());
    return merged(std::move(some));
}

/// Both must be merged.
double commonTime(const Stretches& a, const Stretches& b)
{
    return totalOf(a) + totalOf(b) - totalOf(unionOf(a, b));
}

class Diagnostician {
public:
    void add(const Span& span, TimeRange range)
    {
        LaneWork& lane = lanes_.at(static_cast<std::size_t>(span.lane));
        lane.stretches.push_back(TimeRange::of(span).intersected(range));
        lane.threads.insert(span.thread);
        const TimeRange underWay = TimeRange{span.start - span.sinceQueued, span.end}.intersected(range);
        underWay_.push_back(underWay);
        hasEstimates_ |= span.estimated;

        // An upload waits for no other command, so only the device can have held it back.
        if (span.lane == Lane::Upload && underWay.start < span.start)
            readyUploads_.push_back({underWay.start, span.start});
    }

    std::optional<Diagnosis> conclude()
    {
        underWay_ = merged(std::move(underWay_));
        const double active = totalOf(underWay_);
        if (active <= 0)
            return std::nullopt;

        Diagnosis diagnosis;
        double max = 0;
        for (const Lane lane : {Lane::Decode, Lane::Upload, Lane::Compute, Lane::Download, Lane::Encode}) {
            if (const double load = settle(lane); load > max) {
                max = load;
                diagnosis.bottleneck = lane;
            }
        }
        const Stretches& kernels = stretchesOf(Lane::Compute);
        diagnosis.computeFraction = totalOf(kernels) / active;
        diagnosis.isMostlyIdle = active < inMilliseconds(underWay_.back().end - underWay_.front().start) / 2;

        const Stretches copies = unionOf(stretchesOf(Lane::Upload), stretchesOf(Lane::Download));
        if (hasEstimates_)
            diagnosis.overlap = Diagnosis::Overlap::Unknown;
        if (hasEstimates_ || totalOf(copies) <= 0)
            return diagnosis;
        // Below this, it is the error in matching the clocks.
        constexpr double minShare = 0.02;
        diagnosis.overlapFraction = commonTime(copies, kernels) / totalOf(copies);
        if (diagnosis.overlapFraction >= minShare)
            diagnosis.overlap = Diagnosis::Overlap::Some;
        else if (commonTime(merged(readyUploads_), kernels) > totalOf(kernels) / 4)
            diagnosis.overlap = Diagnosis::Overlap::Never;
        return diagnosis;
    }

private:
    struct LaneWork {
        Stretches stretches;
        std::set<int> threads;
    };

    const Stretches& stretchesOf(Lane lane) const { return lanes_.at(static_cast<std::size_t>(lane)).stretches; }

    /// Merges the lane's stretches, and returns how long its work takes when all its threads share it.
    double settle(Lane which)
    {
        LaneWork& lane = lanes_.at(static_cast<std::size_t>(which));
        const double work = totalOf(lane.stretches);
        lane.stretches = merged(std::move(lane.stretches));
        const double busy = totalOf(lane.stretches);

        // Threads that only take turns, as for single previews, do not share it.
        constexpr double sideBySide = 1.05;
        return !isDeviceLane(which) && work > sideBySide * busy ? work / static_cast<double>(lane.threads.size())
                                                                : busy;
    }

    std::array<LaneWork, laneNames.size()> lanes_;
    Stretches underWay_, readyUploads_;
    bool hasEstimates_ = false;
};

struct Timings {
    std::vector<double> runs;
    double compiling = 0;
};

/// By the nearest rank.
double percentile(std::vector<double>& values, double share)
{
    const auto place = values.begin() + static_cast<int>(std::ceil(share * static_cast<double>(values.size()))) - 1;
    std::ranges::nth_element(values, place);
    return *place;
}

} // namespace

Profile profileOf(std::span<const SharedSpanBatch> batches, TimeRange range)
{
    Diagnostician diagnostician;
    std::map<std::string_view, Timings> timings;
    std::string_view device;
    for (const SharedSpanBatch& batch : batches) {
        for (const Span& span : batch->spans) {
            if (span.lane == Lane::Compile)
                timings[span.name].compiling += inMilliseconds(span.duration());
            if (span.lane == Lane::Compile || !range.intersects(TimeRange::of(span)))
                continue;
            device = batch->device;
            diagnostician.add(span, range);
            if (span.lane == Lane::Compute && !span.estimated)
                timings[span.name].runs.push_back(inMilliseconds(span.duration()));
        }
    }

    Profile profile{diagnostician.conclude()};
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

} // namespace ocellus
