#include "ui/controllers/live_preview.h"

#include "engine/analysis/full_frame.h"
#include "engine/analysis/trails.h"
#include "engine/batch/live_batch.h"
#include "engine/batch/measurement_setup.h"
#include "engine/runtime/executor.h"
#include "ui/controllers/device_controller.h"
#include "ui/model/qt_support.h"

#include <QTimer>

namespace ocellus::controllers {

struct LivePreview::Run {
    /// The newest result, and the frames that led up to it.
    struct Pending {
        FrameResult unmeasured, measured;
        io::CameraSource::Receipt receipt;
        std::vector<ScannedFrame> scanned;
    };

    Run(const Pipeline& pipeline, const Options& given, std::shared_ptr<TaskQueue> releaseQueue)
        : options(given), measurer(batch::measurerFor(pipeline, batch::liveSettingsOf(given.measurementSettings))),
          preparer(batch::measurerFor(withoutTracking(pipeline), {})), builder(std::move(releaseQueue))
    {
    }

    /// Frames must come in order.
    void add(const FrameResult& detected)
    {
        FrameResult unmeasured = analysis::embedInFullFrame(detected);
        preparer.prepare(unmeasured);
        ScannedFrame scanned = withoutPixelData(unmeasured, preparer);
        FrameResult measured = measurer.measure(unmeasured);
        trails.extend(measured);
        measured.measurements.trails = trails.of(measured);

        const std::scoped_lock lock(mutex);
        pending = {std::move(unmeasured), std::move(measured), source->finishFrame(),
                   pending ? std::move(pending->scanned) : std::vector<ScannedFrame>()};
        pending->scanned.push_back(std::move(scanned));
    }

    Options options;
    analysis::Measurer measurer, preparer;
    analysis::Trails trails;
    PreviewBuilder builder;
    std::stop_source stop;
    std::shared_ptr<io::CameraSource> source;

    std::mutex mutex;
    std::optional<Pending> pending;
    bool isShowing = false;
};

void LivePreview::start(runtime::Job job, const Options& options)
{
    stop();
    run_ = std::make_shared<Run>(job.pipeline, options, releaseQueue_);
    job.reuse = runtime::Reuse::Nothing;
    job.stop = run_->stop.get_token();

    // A first run on the single image compiles the kernels, for which the camera would not wait. Its errors come again.
    runtime::Job warmUp{job.source, job.frames, job.pipeline, job.wantsPixels, job.reuse, job.stop, job.overrides};
    warmUp.onEnd = [this, run = run_, job = std::move(job)](const runtime::JobEnd& /*end*/) {
        model::postTo(this, [this, run, job] {
            if (run == run_ && cameras_.isLive() && devices_.currentDevice())
                runOnCamera(run, job);
        });
    };
    devices_.executors().front()->preview(std::move(warmUp));
}

void LivePreview::runOnCamera(const std::shared_ptr<Run>& run, runtime::Job job)
{
    constexpr io::Seconds buffer(0.2);
    job.source = run->source = cameras_.subscribe(buffer);
    job.frames = {0, FrameSource::unknownCount};
    job.onFrame = [this, run](const FrameResult& detected) {
        run->add(detected);
        showNewest(run);
    };
    job.onEnd = [this, run](const runtime::JobEnd& end) {
        run->source->cancel();
        model::postTo(this, [this, run, error = end.error] {
            if (run == run_ && error)
                Q_EMIT failed(*error);
        });
    };
    status_ = {};
    Q_EMIT started();
    devices_.executors().front()->preview(std::move(job));
}

void LivePreview::stop()
{
    if (!run_)
        return;
    run_->stop.request_stop();
    if (run_->source)
        run_->source->cancel();
    releaseQueue_->post([stopped = std::move(run_)] {});
}

void LivePreview::showNewest(const std::shared_ptr<Run>& run)
{
    const std::scoped_lock lock(run->mutex);
    if (!run->pending || std::exchange(run->isShowing, true))
        return;
    builder_.post([this, run, newest = *std::exchange(run->pending, std::nullopt)]() mutable {
        SharedPreview unmeasured;
        try {
            unmeasured = run->builder.make(newest.unmeasured, run->options.referencePath, run->options.isComparing);
        } catch (...) {
            model::postTo(this, [this, error = currentError()] { Q_EMIT failed(error); });
            return;
        }
        auto measured = std::make_shared<Preview>(*unmeasured);
        measured->result.detections = std::move(newest.measured.detections);
        measured->result.measurements = std::move(newest.measured.measurements);

        model::postTo(
            this, [this, run, unmeasured, measured, receipt = newest.receipt, scanned = std::move(newest.scanned)] {
                if (run != run_)
                    return;
                status_.counts = receipt.counts;
                status_.rate = measured->result.frame.rate.value_or(0);
                Q_EMIT framesMeasured(scanned);
                Q_EMIT previewReady(unmeasured, measured);
                // The timer fires after the window has been painted, and its input handled.
                QTimer::singleShot(0, this, [this, run, arrival = receipt.arrival] { onPainted(run, arrival); });
            });
    });
}

void LivePreview::onPainted(const std::shared_ptr<Run>& run, Clock::time_point arrival)
{
    constexpr double smoothing = 0.05;
    if (run != run_)
        return;
    status_.delay += (status_.delay.count() > 0 ? smoothing : 1) * (Clock::now() - arrival - status_.delay);
    {
        const std::scoped_lock lock(run->mutex);
        run->isShowing = false;
    }
    showNewest(run);
}

} // namespace ocellus::controllers
