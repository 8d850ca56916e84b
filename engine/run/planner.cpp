#include "engine/run/planner.h"

#include "engine/core/error.h"
#include "engine/ops/common/planes.h"
#include "engine/run/tiling.h"

#include <algorithm>

namespace ocellus {

MemoryNeed Plan::need(bool keepsStages) const
{
    MemoryNeed most;
    std::size_t lasting = input.bytes(); // Until the frame lands
    std::size_t constants = 0;
    std::size_t picture = 0; // Between two stages, unless it is among the lasting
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
        most = {std::max(most.total, lasting + picture + scratch), std::max(most.largest, recording.need().largest)};

        lasting += recording.capacities.empty() ? 0 : bytesOf(recording.counters);
        for (const Report& report : recording.reports)
            lasting += bytesOf(report.items);
        if (!recording.passesPictureOn() && keepsStages)
            lasting += bytesOf(recording.output.id);
        else if (!recording.passesPictureOn())
            picture = bytesOf(recording.output.id);
    }
    most.total += constants;
    return most;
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
    constexpr std::size_t mostKnown = 256;
    if (known_.size() > mostKnown)
        known_.pop_back();
    return known_.front();
}

Plan Planner::plan(const Steps& steps, PixelFormat input, bool wantsPixels)
{
    Plan plan{input, input};
    const auto add = [&](const Known& known, int step) {
        const Recording& recording = known.stage->recording;
        if (!recording.launches.empty())
            plan.entries.push_back({known.stage, step, plan.mapping});
        plan.output = recording.output.format();
        plan.mapping = plan.mapping.then(known.mapping);
        return !recording.passesPictureOn();
    };

    if (std::ranges::any_of(steps.list, &Step::enabled))
        add(find(Layout::Split, input), -1);
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        const Step& step = steps.list[i];
        try {
            plan.filters |= step.enabled && add(find(step, plan.output), steps.first + i);
            if (step.enabled && operationOf(step).sequel && steps.sequels == Steps::Sequels::Assumed)
                plan.filters |= add(find(operationOf(step).sequel(step.settings, {}), plan.output), steps.first + i);
        } catch (const Error& error) {
            throw error.inStep(steps.first + i, step.operation->name);
        }
    }
    if (wantsPixels && plan.filters)
        add(find(Layout::Join, plan.output), -1);
    return plan;
}

void Planner::makeRoom(const Stage& stage, std::span<const std::uint32_t> demands)
{
    const auto known = std::ranges::find(known_, &stage, [](const Known& entry) { return entry.stage.get(); });
    if (known == known_.end())
        return; // Another frame got here first.
    raiseDemands(known->demands, demands);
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
    known.stage = std::make_shared<Stage>(work.recordFor(tuning_, work.wholeTile(), known.demands), compiler_);
}

} // namespace ocellus
