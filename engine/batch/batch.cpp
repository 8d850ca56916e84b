#include "engine/batch/batch.h"

#include "engine/batch/frame_stages.h"
#include "engine/batch/live_batch.h"
#include "engine/batch/measurement_setup.h"
#include "engine/io/trace/trace_writer.h"
#include "engine/ops/operation.h"

namespace ocellus::batch {
namespace {

/// Wraps an observer's callback, so that it is called after the frames before it have been written.
template <typename... Arguments>
std::function<void(Arguments...)> afterFrames(FrameStages& stages, const std::function<void(Arguments...)>& callback)
{
    if (!callback)
        return {};
    return [&stages, &callback](Arguments... arguments) {
        stages.afterEarlierFrames([&callback, arguments...] { callback(arguments...); });
    };
}

} // namespace

std::vector<std::string> Outputs::framePaths() const
{
    std::vector<std::string> names;
    for (const auto path : allFramePaths) {
        if (!(this->*path).empty())
            names.push_back(this->*path);
    }
    return names;
}

Outputs Outputs::tables() const
{
    Outputs only;
    for (const Table& table : allTables)
        only.*table.path = this->*table.path;
    return only;
}

Outputs Outputs::withoutTables() const
{
    Outputs rest = *this;
    for (const Table& table : allTables)
        (rest.*table.path).clear();
    return rest;
}

bool Batch::needsFonts() const
{
    const bool hasCaptions = appearance.hasScaleBar || appearance.hasTimeStamp || ops::stepIndexOf("track", pipeline) ||
                             ops::stepIndexOf("stitch", pipeline);
    return !outputs.report.empty() || (hasCaptions && !outputs.annotated.empty());
}

io::CsvLayout csvLayoutOf(const Batch& batch)
{
    return tableContextOf(batch, {}).layout();
}

void checkBatch(const Batch& batch)
{
    planAndCheck(batch);
}

bool runBatch(const runtime::MultiDeviceExecutor& executor, const Batch& batch, const BatchObserver& observer,
              const std::stop_token& stop)
{
    const Outputs& outputs = batch.outputs;
    const std::vector<opencl::DeviceInfo> devices = executor.devices();
    BatchFiles files(batch, devices, observer, planAndCheck(batch));
    const auto trace = outputs.trace.empty() ? nullptr : std::make_unique<io::TraceWriter>(outputs.trace);
    const auto reportSpans = [&](std::span<const Span> spans) {
        if (trace && !spans.empty())
            trace->write(spans, devices.at(spans.front().device).label);
        if (observer.onSpans)
            observer.onSpans(spans);
    };
    FrameStages stages(batch, observer, files);

    runtime::Job job{.source = batch.inputs,
                     .frames = batch.frames,
                     .pipeline = batch.pipeline,
                     .wantsPixels = observer.wantsPixels || !outputs.pixels.empty() ||
                                    !outputs.regionStatistics.empty() || outputs.drawsFrames(),
                     .stop = stop,
                     .overrides = inputOverridesOf(batch.pipeline, batch.measurementSettings),
                     .onEstimate = afterFrames(stages, observer.onEstimate),
                     .onProgress = afterFrames(stages, observer.onProgress),
                     .onFrame = [&stages](const FrameResult& found) { stages.add(found); },
                     .onSkipped = afterFrames(stages, observer.onSkipped),
                     .onBuildLog = afterFrames(stages, observer.onBuildLog),
                     .isShard = batch.part && batch.part->shard.count > 1};
    if (trace || observer.onSpans) {
        job.onSpans = [&](std::span<const Span> spans) {
            stages.afterEarlierFrames([&, all = std::vector(spans.begin(), spans.end())]() mutable {
                if (batch.isLive())
                    removeCameraWaits(all);
                std::ranges::copy(stages.takeSpans(), std::back_inserter(all));
                reportSpans(all);
            });
        };
    }
    try {
        if (batch.frames.size() > 0 && !executor.run(std::move(job), afterFrames(stages, observer.onWarning)))
            return false;
    } catch (...) {
        stages.finish(); // The observer still gets the frames before the error.
        if (batch.isLive() && currentError().kind() == ErrorKind::Device)
            files.commit(trace.get()); // A camera's frames cannot be measured again.
        throw;
    }
    try {
        stages.finish();
    } catch (const Error&) {
        if (stop.stop_requested()) // Streaming a mosaic ends like this.
            return false;
        throw;
    }
    files.commit(trace.get());
    return true;
}

} // namespace ocellus::batch
