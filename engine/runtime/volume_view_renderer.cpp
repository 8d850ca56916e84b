#include "engine/runtime/volume_view_renderer.h"

#include "engine/analysis/slice_objects.h"
#include "engine/runtime/interpreter.h"
#include "engine/runtime/volume.h"

namespace ocellus::runtime {
namespace {

ops::Voxel crosshairOf(const VolumeViewRequest& request, const ops::VolumeFormat& format)
{
    const auto [width, height, channels] = format.slice.shape;
    const auto [x, y, z] = request.view.crosshair;
    if (request.atMiddle)
        return {width / 2, height / 2, format.depth / 2};
    return {std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1), std::clamp(z, 0, format.depth - 1)};
}

class VolumeViewRenderer {
public:
    VolumeViewRenderer(JobContext& context, const Volume& volume, VolumeViewResult& result)
        : context_(context), volume_(volume), result_(result),
          interpreter_(context, -1, [&volume] { return volume.rows(); })
    {
    }

    /// Slabs on the host are uploaded one at a time.
    opencl::MemoryNeed need()
    {
        opencl::MemoryNeed all;
        const opencl::Recording recording = record(volume_.rows().bands.front());
        const bool isAllOnDevice = volume_.rows().bands.back().buffer != nullptr;
        for (const opencl::BufferPlan& buffer : std::span(recording.buffers).subspan(isAllOnDevice ? 1 : 0))
            all.add(buffer.bytes);
        return all;
    }

    Task run()
    {
        const Surface rows = volume_.rows();
        for (const Surface::Band& slab : rows.bands) {
            if (slab.top < result_.loadedSlices)
                co_await add(slab);
        }
        CommandBatch commands(context_, result_.slice.frame.index);
        for (std::size_t i = 0; i < panes_.size(); ++i) {
            const Surface pane = Surface::of(interpreter_.buffer(panes_.at(i).id), panes_.at(i).format());
            result_.panes.at(i) = Image(pane.format.shape, pane.format.type);
            commands.transfer(pane, pane.whole(), Surface::of(result_.panes.at(i)));
        }
        co_await commands.finish();
    }

private:
    Box areaOf(const Surface::Band& slab) const
    {
        return {0, slab.top, result_.format.asRows().shape.width, std::min(slab.bottom, result_.format.depth)};
    }

    opencl::Recording record(const Surface::Band& slab, int bottom = std::numeric_limits<int>::max())
    {
        Box area = areaOf(slab);
        area.bottom = std::min(area.bottom, bottom);
        opencl::Recorder recorder(context_.resources.device.tuning(),
                                  {{area.width(), area.height()}, result_.format.slice.type}, {.area = area});
        panes_ = ops::recordView(recorder, result_.format, result_.view);
        return std::move(recorder).finish({});
    }

    Task add(const Surface::Band& slab)
    {
        const plan::Stage stage(record(slab, result_.loadedSlices), context_.resources.compiler);
        co_await context_.awaitKernels(stage);
        if (slab.buffer)
            interpreter_.bind(opencl::Recording::inputId, slab.buffer);
        const Interpreter::LaunchFilter isDue = [&slab](const opencl::Launch& launch) {
            return slab.top == 0 || launch.scope != opencl::LaunchScope::Once;
        };
        CommandBatch commands(context_, result_.slice.frame.index);
        co_await interpreter_.run(commands, stage, isDue);
        co_await commands.finish();
        interpreter_.endTile(stage.recording);
    }

    JobContext& context_;
    const Volume& volume_;
    VolumeViewResult& result_;
    ops::Panes<opencl::DeviceImage> panes_;
    Interpreter interpreter_;
};

} // namespace

Task renderVolumeView(JobContext& context, const VolumeViewRequest& request)
{
    ExecutorResources& resources = context.resources;
    const std::shared_ptr<Volume> volume =
        resources.previewCache.volumes.empty() ? nullptr : resources.previewCache.volumes.back().volume;
    if (!volume || volume->slices().empty())
        co_return;
    VolumeViewResult result{volume->format(), static_cast<int>(volume->slices().size()), request.view};
    result.view.crosshair = crosshairOf(request, result.format);
    const int z = result.view.crosshair.z;
    result.slice = volume->slices()[std::min(z, result.loadedSlices - 1)];
    analysis::copyVolumeRows(volume->slices().front().detections, result.slice.detections);
    if (z >= result.loadedSlices)
        result.slice.detections = {};

    for (bool rendered = false; !rendered;) {
        VolumeViewRenderer renderer(context, *volume, result);
        const opencl::MemoryNeed need = renderer.need();
        if (!resources.budget.allows(need)) {
            co_await spillVolumesFor(context, need);
            continue;
        }
        const plan::MemoryBudget::Claim claim(resources.budget, need.total);
        co_await awaitGrant(resources, claim);
        try {
            co_await renderer.run();
            rendered = true;
        } catch (const OutOfDeviceMemory&) {
            resources.recoverFromFailedAllocation();
        }
    }
    context.deliver(
        [onResult = request.onResult, result = std::move(result)](const Job& /*job*/) { onResult(result); });
}

} // namespace ocellus::runtime
