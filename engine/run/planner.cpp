#include "engine/run/planner.h"

#include "engine/core/error.h"
#include "engine/ops/common/planes.h"
#include "engine/ops/operation.h"

#include <algorithm>

namespace ocellus {

bool Plan::isCompiled() const
{
    return std::ranges::all_of(entries, [](const Entry& entry) {
        return std::ranges::all_of(entry.stage->kernels, isReady<std::shared_future<Kernel>>);
    });
}

Plan Planner::plan(const Pipeline& pipeline, PixelFormat input, bool wantsPixels)
{
    Plan plan;
    PixelFormat format = input;
    const auto add = [&](const Work& work, int step) {
        const std::shared_ptr<const Stage> stage = stageFor(work, format);
        if (!stage->recording.launches.empty())
            plan.entries.push_back({stage, step});
        format = stage->recording.output.format();
        return !stage->recording.passesPictureOn();
    };

    if (std::ranges::any_of(pipeline, &Step::enabled))
        add(Layout::Split, -1);
    bool filtered = false;
    for (int i = 0; i < std::ssize(pipeline); ++i) {
        try {
            filtered |= pipeline[i].enabled && add(pipeline[i], i);
        } catch (const Error& error) {
            throw error.inStep(i, pipeline[i].operation->name);
        }
    }
    if (wantsPixels && filtered) {
        add(Layout::Join, -1);
        plan.download = format;
    }
    return plan;
}

void Planner::makeRoom(const Stage& stage, std::span<const std::uint32_t> demands)
{
    const auto known = std::ranges::find(known_, &stage, [](const Known& entry) { return entry.stage.get(); });
    if (known == known_.end())
        return; // Another frame got here first.
    known->demands.resize(demands.size());
    std::ranges::transform(known->demands, demands, known->demands.begin(), std::ranges::max);
    known->stage = record(*known);
}

std::shared_ptr<const Stage> Planner::stageFor(const Work& work, PixelFormat input)
{
    const auto found =
        std::ranges::find_if(known_, [&](const Known& known) { return known.input == input && known.work == work; });
    if (found != known_.end()) {
        known_.splice(known_.begin(), known_, found);
        return found->stage;
    }

    Known known{work, input};
    known.stage = record(known);
    known_.push_front(std::move(known));
    constexpr std::size_t mostKnown = 256;
    if (known_.size() > mostKnown)
        known_.pop_back();
    return known_.front().stage;
}

std::shared_ptr<const Stage> Planner::record(const Known& known)
{
    Recorder recorder(device_.tuning(), known.input, known.demands);
    DeviceImage output;
    if (const auto* step = std::get_if<Step>(&known.work)) {
        step->check();
        output = operationOf(*step).record(recorder, step->settings, recorder.input());
    } else {
        const auto rearrange = std::get<Layout>(known.work) == Layout::Split ? splitChannels : joinChannels;
        output = rearrange(recorder, recorder.input());
    }

    auto stage = std::make_shared<Stage>(std::move(recorder).finish(output));
    for (const Launch& launch : stage->recording.launches)
        stage->kernels.push_back(compiler_.kernelFor(launch));
    for (const BufferPlan& buffer : stage->recording.buffers)
        stage->constants.push_back(buffer.constants.empty() ? nullptr : device_.constantBuffer(buffer.constants));
    return stage;
}

} // namespace ocellus
