#include "engine/plan/planner.h"

#include "engine/base/error.h"
#include "engine/ops/common/planes.h"
#include "engine/plan/tiling.h"

#include <algorithm>

namespace ocellus::plan {

opencl::MemoryNeed FramePlan::need(bool keepsStages) const
{
    opencl::MemoryNeed peak;
    std::size_t retained = input.bytes(); // Held until the frame finishes
    std::size_t constants = 0;
    std::size_t image = 0; // The intermediate image, unless it is counted in `retained`
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        const opencl::Recording& recording = entry->stage->recording;
        const auto bytesOf = [&](opencl::BufferId id) { return recording.buffers[opencl::indexOf(id)].bytes; };
        const bool isRepeat = std::ranges::find(entries.begin(), entry, entry->stage, &Entry::stage) != entry;
        std::size_t scratch = 0;
        for (const opencl::BufferPlan& buffer : std::span(recording.buffers).subspan(1)) {
            if (buffer.kind == opencl::BufferPlan::Kind::Further)
                retained += buffer.bytes;
            else if (buffer.kind != opencl::BufferPlan::Kind::Constant)
                scratch += buffer.bytes;
            else if (!isRepeat)
                constants += buffer.bytes;
        }
        peak = {std::max(peak.total, retained + image + scratch), std::max(peak.largest, recording.need().largest)};

        retained += recording.capacities.empty() ? 0 : bytesOf(recording.counters);
        for (const opencl::Readback& readback : recording.readbacks)
            retained += bytesOf(readback.items);
        if (!recording.isPassThrough() && keepsStages)
            retained += bytesOf(recording.output.id);
        else if (!recording.isPassThrough())
            image = bytesOf(recording.output.id);
    }
    peak.total += constants;
    return peak;
}

template <typename Kind>
const Planner::CacheEntry& Planner::find(const Kind& work, PixelFormat input)
{
    const auto found = std::ranges::find_if(cache_, [&](const CacheEntry& cached) {
        const auto* kind = std::get_if<Kind>(&cached.work);
        return cached.input == input && kind && *kind == work;
    });
    if (found != cache_.end()) {
        cache_.splice(cache_.begin(), cache_, found);
        return *found;
    }

    CacheEntry cached{work, input};
    record(cached);
    cache_.push_front(std::move(cached));
    // A step that measures a label image has a stage for each frame, which holds that image.
    constexpr std::size_t maxCached = 256;
    constexpr std::ptrdiff_t maxWithLabels = 16;
    const auto holdsLabels = [](const CacheEntry& entry) {
        return std::holds_alternative<Step>(entry.work) && ops::labelSettingOf(std::get<Step>(entry.work));
    };
    if (std::ranges::count_if(cache_, holdsLabels) > maxWithLabels)
        cache_.erase(std::next(std::find_if(cache_.rbegin(), cache_.rend(), holdsLabels)).base());
    if (cache_.size() > maxCached)
        cache_.pop_back();
    return cache_.front();
}

FramePlan Planner::plan(const StepRange& steps, PixelFormat input, bool wantsPixels)
{
    FramePlan plan{input, input};
    const auto add = [&](const CacheEntry& cached, int step) {
        const opencl::Recording& recording = cached.stage->recording;
        if (!recording.launches.empty())
            plan.entries.push_back({cached.stage, step, plan.mapping});
        plan.output = recording.output.format();
        plan.mapping = plan.mapping.then(cached.mapping);
        return !recording.isPassThrough();
    };

    if (std::ranges::any_of(steps.list, &Step::enabled))
        add(find(Layout::Split, input), -1);
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        const Step& step = steps.list[i];
        try {
            plan.filters |= step.enabled && add(find(step, plan.output), steps.first + i);
            if (step.enabled && ops::operationOf(step).followUp && steps.followUps == StepRange::FollowUps::Assumed)
                plan.filters |=
                    add(find(ops::operationOf(step).followUp(step.settings, {}), plan.output), steps.first + i);
        } catch (const Error& error) {
            throw error.inStep(steps.first + i, step.operation->name);
        }
    }
    if (wantsPixels && plan.filters)
        add(find(Layout::Join, plan.output), -1);
    return plan;
}

std::shared_ptr<const Stage> Planner::conversionOf(const YuvFormat& format, PixelFormat packed)
{
    return find(format, packed).stage;
}

void Planner::growLists(const Stage& stage, std::span<const std::uint32_t> listLengths)
{
    const auto cached = std::ranges::find(cache_, &stage, [](const CacheEntry& entry) { return entry.stage.get(); });
    if (cached == cache_.end())
        return; // Another frame has already replaced this stage.
    raiseListLengths(cached->listLengths, listLengths);
    record(*cached);
}

void Planner::dropConstants()
{
    for (const CacheEntry& cached : cache_)
        std::ranges::fill(cached.stage->constants, nullptr);
}

void Planner::record(CacheEntry& cached)
{
    TileableWork work{.input = cached.input};
    if (const auto* step = std::get_if<Step>(&cached.work))
        work = TileableWork::of(*step, cached.input);
    else if (const auto* yuv = std::get_if<YuvFormat>(&cached.work))
        work.record = [yuv](opencl::Recorder& recorder, const opencl::DeviceImage& packed) {
            return ops::convertYuv(recorder, packed, *yuv);
        };
    else
        work.record = std::get<Layout>(cached.work) == Layout::Split ? ops::splitChannels : ops::joinChannels;
    cached.mapping = work.footprint.mapping;
    cached.stage = std::make_shared<Stage>(work.recordFor(tuning_, work.wholeTile(), cached.listLengths), compiler_);
}

} // namespace ocellus::plan
