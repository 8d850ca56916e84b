#include "engine/batch/live_batch.h"

#include "engine/batch/drop_report.h"
#include "engine/batch/measurement_setup.h"
#include "engine/io/camera/camera_recorder.h"
#include "engine/ops/operation.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/memory_frame_source.h"

namespace ocellus::batch {
namespace {

/// Compiles the kernels on a blank frame, since the camera would not wait for the compiler.
void warmUp(runtime::Executor& executor, const Batch& batch, PixelFormat format, const std::stop_token& stop)
{
    try {
        executor.run({.source = std::make_shared<runtime::MemoryFrameSource>(std::vector{Image::zeros(format)}),
                      .frames = {0, 1},
                      .pipeline = batch.pipeline,
                      .stop = stop,
                      .overrides = inputOverridesOf(batch.pipeline, batch.measurementSettings)});
    } catch (const Error&) {
        // A step may refuse a blank frame. A real fault shows again on the first real one.
    }
}

} // namespace

std::string LiveSummary::describe() const
{
    if (counts.taken == 0)
        return "No frame was measured.";
    return fmt::format("Measured {}, with {}. From a frame's arrival to its results: {:.1f} ms on average, and {:.1f} "
                       "ms at most.",
                       counts.describeTaken(), counts.describeDropped("the pipeline"), inMilliseconds(meanDelay),
                       inMilliseconds(maxDelay));
}

LiveBatch::LiveBatch(const std::string& input, LiveOptions options)
    : options_(std::move(options)), stream_(input, options_.camera)
{
}

LiveBatch::LiveBatch(const std::string& input, std::unique_ptr<io::Camera> camera, LiveOptions options)
    : options_(std::move(options)), stream_(input, std::move(camera), options_.camera)
{
}

std::shared_ptr<io::Inputs> LiveBatch::inputs() const
{
    return std::make_shared<io::Inputs>(stream_.input(), source_);
}

void LiveBatch::check(const Batch& batch) const
{
    checkRunsLive(batch.pipeline);
    if (!options_.dropLogPath.empty() && platform::extensionOf(options_.dropLogPath) != ".csv")
        throw Error(ErrorKind::Usage, "\"{}\" must end in .csv", options_.dropLogPath);
    Batch whole = batch;
    std::ranges::copy_if(std::array{options_.recording, options_.dropLogPath}, std::back_inserter(whole.otherOutputs),
                         std::not_fn(&std::string::empty));
    checkBatch(whole);
}

std::optional<LiveSummary> LiveBatch::run(runtime::Executor& executor, const Batch& batch, BatchObserver observer,
                                          const std::stop_token& stop)
{
    check(batch);
    DropReport drops(options_.dropLogPath, batch.csvStyle, observer.onWarning);
    std::optional<io::CameraRecorder> recorder;
    if (!options_.recording.empty())
        recorder.emplace(options_.recording, [this](const Error& /*error*/) { stream_.end(); });
    warmUp(executor, batch, camera().format, stop);
    if (stop.stop_requested())
        return std::nullopt;

    LiveSummary summary;
    Clock::duration sumOfDelays{};
    observer.onFrame = [&, onFrame = std::move(observer.onFrame)](const FrameResult& result) {
        try {
            if (onFrame && !summary.failure)
                onFrame(result);
        } catch (const Error& error) {
            summary.failure = error;
            stream_.end();
        }
        const auto [counts, arrival] = source_->finishFrame();
        drops.add(result.frame, summary.counts = counts);
        const Clock::duration delay = Clock::now() - arrival;
        sumOfDelays += delay;
        summary.maxDelay = std::max(summary.maxDelay, delay);
    };
    observer.onFailure = [this] { source_->cancel(); };

    stream_.feed(source_->queue());
    if (recorder)
        stream_.feed(recorder->queue());
    stream_.start({.onWarning = observer.onWarning}, batch.frames);
    const std::stop_callback onStop(stop, [this] { stream_.end(); });
    Batch measured = batch;
    measured.measurementSettings = liveSettingsOf(batch.measurementSettings);
    measured.cameraText = camera().name + ", " + camera().describe();
    try {
        runBatch(executor, measured, observer);
    } catch (...) {
        source_->cancel();
        stream_.stop();
        throw;
    }
    stream_.stop();
    drops.commit();

    summary.meanDelay = sumOfDelays / std::max<std::int64_t>(summary.counts.taken, 1);
    if (stream_.failure())
        summary.failure = stream_.failure();
    if (recorder) {
        if (const std::optional<Error> failure = recorder->finish())
            summary.failure = failure;
        summary.recorded = recorder->counts();
        summary.recordingText = io::describeRecording(*recorder);
    }
    return summary;
}

void checkRunsLive(const Pipeline& pipeline)
{
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        const Step& step = pipeline[index];
        if (step.enabled && (step.operation->role == OperationInfo::Role::Volume || step.operation->name == "stitch"))
            throw Error(ErrorKind::Usage, "it needs all frames at once, so it cannot run on a camera. Record first.")
                .inStep(index, step.operation->name);
    }
}

void removeCameraWaits(std::vector<Span>& spans)
{
    std::erase_if(spans, [](const Span& span) { return span.lane == Lane::Decode; });
}

analysis::MeasurementSettings liveSettingsOf(analysis::MeasurementSettings settings)
{
    settings.frameRate.reset();
    settings.corrections.clear();
    return settings;
}

} // namespace ocellus::batch
