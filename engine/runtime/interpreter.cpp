#include "engine/runtime/interpreter.h"

namespace ocellus::runtime {

Task Interpreter::run(CommandBatch& commands, const plan::Stage& stage, LaunchFilter wanted,
                      opencl::Device::Tracked last)
{
    const opencl::Recording& recording = stage.recording;
    for (std::size_t id = 0; id < recording.buffers.size(); ++id) {
        if (recording.buffers[id].kind == opencl::BufferPlan::Kind::Shared)
            supply(commands, stage, opencl::BufferId{id});
    }

    std::vector<std::size_t> chosen;
    const opencl::KernelVariant ready = stage.readyVariant();
    for (std::size_t i = 0; i < recording.launches.size(); ++i) {
        const opencl::Launch& launch = recording.launches[i];
        if (!wanted(launch) || (launch.variant != opencl::KernelVariant::Common && launch.variant != ready))
            continue;
        chosen.push_back(i);
        for (const opencl::Argument& argument : launch.arguments) {
            if (const auto* id = std::get_if<opencl::BufferId>(&argument))
                supply(commands, stage, *id);
            else if (const auto* image = std::get_if<opencl::ImageArgument>(&argument))
                supply(commands, stage, image->plane);
        }
    }

    int reported = 0;
    for (const std::size_t i : chosen) {
        if (commands.hasFullSlice()) {
            co_await commands.finishSlice();
            const auto percent = static_cast<int>(100 * i / recording.launches.size());
            if (reportsProgress_ && std::exchange(reported, percent) != percent)
                context_.reportProgress({Progress::Unit::Percent, percent, 100});
        }
        commands.launch(stage.kernelOf(i), recording.launches[i], buffers_, step_,
                        i == chosen.back() ? last : opencl::Device::Tracked::No);
    }
}

void Interpreter::supply(CommandBatch& commands, const plan::Stage& stage, opencl::BufferId id)
{
    if (buffers_.contains(id))
        return;
    const opencl::Recording& recording = stage.recording;
    const opencl::BufferPlan& plan = recording.buffers[opencl::indexOf(id)];
    if (id == opencl::Recording::inputId || plan.kind == opencl::BufferPlan::Kind::Further) {
        const Surface from = id == opencl::Recording::inputId ? input_() : further_();
        const bool needsCopy = !from.wholeBuffer() || recording.inputArea != from.whole();
        bind(id, needsCopy ? commands.load(from, recording.inputArea) : from.wholeBuffer());
        commands.keep(buffers_.at(id));
    } else if (plan.kind == opencl::BufferPlan::Kind::Constant) {
        opencl::DeviceBuffer& uploaded = stage.constants[opencl::indexOf(id)];
        if (!uploaded)
            uploaded = commands.load(plan, recording.inputArea);
        commands.keep(uploaded);
        bind(id, uploaded);
    } else {
        bind(id, context_.resources.device.scratchBuffer(plan.bytes, context_.job().poisonsMemory));
    }
}

void Interpreter::endTile(const opencl::Recording& recording)
{
    std::erase_if(buffers_, [&recording](const auto& entry) {
        return recording.buffers[opencl::indexOf(entry.first)].kind != opencl::BufferPlan::Kind::Shared;
    });
}

} // namespace ocellus::runtime
