#include "engine/run/planner.h"

#include "engine/core/error.h"
#include "engine/ops/common/planes.h"
#include "engine/run/tiling.h"

#include <algorithm>

namespace ocellus {

MemoryNeed FramePlan::need(bool keepsStages) const
{
    MemoryNeed max;
    std::size_t lasting = input.bytes(); // Until the frame lands
    std::size_t constants = 0;
    std::size_t image = 0; // Between two stages, unless it is among the lasting
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        const Recording& recording = entry->stage->recording;
        const auto bytesOf = [&](BufferId id) { return recording.buffers[indexOf(id)].bytes; };
        const bool isRepeat = std::ranges::find(entries.begin(), entry, entry->stage, &Entry::stage) != entry;
        std::size_t scratch = 0;
        for (const BufferPlan& buffer : std::span(recording.buffers).subspan(1)) {
            if (buffer.kind != BufferPlan::Kind::Constant)
                scratch += buffer.bytes;
            else if (!isRepeat)
                constants += buffer.bytes;
        }
        max = {std::max(max.total, lasting + image + scratch), std::max(max.largest, recording.need().largest)};

        lasting += recording.capacities.empty() ? 0 : bytesOf(recording.counters);
        for (const Readback& readback : recording.readbacks)
            lasting += bytesOf(readback.items);
        if (!recording.isPassThrough() && keepsStages)
            lasting += bytesOf(recording.output.id);
        else if (!recording.isPassThrough())
            image = bytesOf(recording.output.id);
    }
    max.total += constants;
    return max;
}

template <typename Kind>
const Planner::Known& Planner::find(const Kind& work, PixelFormat input)
{
    const auto found = std::ranges::find_if(known_, [&](const Known& known) {
        const auto* kind = std::get_if<Kind>(&known.work);
        return known.input == input && kind && *kind == work;
    });
    if (found != known_.end()) {
        known_.splice(known_.begin(), known_, found);
        return *found;
    }

    Known known{work, input};
    record(known);
    known_.push_front(std::move(known));
    constexpr std::size_t maxKnown = 256;
    if (known_.size() > maxKnown)
        known_.pop_back();
    return known_.front();
}

FramePlan Planner::plan(const Steps& steps, PixelFormat input, bool wantsPixels)
{
    FramePlan plan{input, input};
    const auto add = [&](const Known& known, int step) {
        const Recording& recording = known.stage->recording;
        if (!recording.launches.empty())
            plan.entries.push_back({known.stage, step, plan.mapping});
        plan.output = recording.output.format();
        plan.mapping = plan.mapping.then(known.mapping);
        return !recording.isPassThrough();
    };

    if (std::ranges::any_of(steps.list, &Step::enabled))
        add(find(Layout::Split, input), -1);
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        const Step& step = steps.list[i];
        try {
            plan.filters |= step.enabled && add(find(step, plan.output), steps.first + i);
            if (step.enabled && operationOf(step).followUp && steps.sequels == Steps::Sequels::Assumed)
                plan.filters |= add(find(operationOf(step).followUp(step.settings, {}), plan.output), steps.first + i);
        } catch (const Error& error) {
            throw error.inStep(steps.first + i, step.operation->name);
        }
    }
    if (wantsPixels && plan.filters)
        add(find(Layout::Join, plan.output), -1);
    return plan;
}

void Planner::growLists(const Stage& stage, std::span<const std::uint32_t> listLengths)
{
    const auto known = std::ranges::find(known_, &stage, [](const Known& entry) { return entry.stage.get(); });
    if (known == known_.end())
        return; // Another frame got here first.
    raiseListLengths(known->listLengths, listLengths);
    record(*known);
}

void Planner::dropConstants()
{
    for (const Known& known : known_)
        std::ranges::fill(known.stage->constants, nullptr);
}

void Planner::record(Known& known)
{
    TileableWork work{.input = known.input};
    if (const auto* step = std::get_if<Step>(&known.work))
        work = TileableWork::of(*step, known.input);
    else
        work.record = std::get<Layout>(known.work) == Layout::Split ? splitChannels : joinChannels;
    known.mapping = work.footprint.mapping;
    known.stage = std::make_shared<Stage>(work.recordFor(tuning_, work.wholeTile(), known.listLengths), compiler_);
}

} // namespace ocellus
