#include "ui/controllers/source_scanner.h"

#include "ui/controllers/device_controller.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

SourceScanner::SourceScanner(DeviceController& devices) : devices_(devices)
{
    delay_.setSingleShot(true);
    delay_.setInterval(400);
    connect(&delay_, &QTimer::timeout, this, &SourceScanner::due);
}

void SourceScanner::start(const model::Source& source, Scan scan)
{
    stop();
    if (isPaused_)
        return;
    runtime::Job job{.frames = {nextFrame_},
                     .pipeline = std::move(scan.pipeline),
                     .wantsPixels = scan.wantsPixels,
                     .stop = stop_.get_token(),
                     .overrides = scan.overrides};
    const auto report = [this, token = job.stop](std::function<void()> action) {
        model::postTo(this, [token, action = std::move(action)] {
            if (!token.stop_requested())
                action();
        });
    };
    const auto reportFrame = [this, report](int frame, std::function<void()> action) {
        report([this, frame, action = std::move(action)] {
            nextFrame_ = std::max(nextFrame_, frame + 1);
            action();
        });
    };
    job.onFrame = [reportFrame, extract = scan.onFrame](const FrameResult& result) {
        reportFrame(result.frame.index, extract(result));
    };
    job.onSkipped = [reportFrame, skip = scan.onSkipped](int frame, const Error& cause) {
        reportFrame(frame, std::bind_front(skip, frame, cause));
    };
    job.onEnd = [report, end = scan.onEnd](const runtime::JobEnd& how) { report(std::bind_front(end, how)); };
    if (scan.onProgress)
        job.onProgress = [report, show = scan.onProgress](const runtime::Progress& progress) {
            report(std::bind_front(show, progress));
        };

    opener_.post([this, job = std::move(job), id = source.id(), input = source.input()]() mutable {
        try {
            job.source = std::make_shared<io::Inputs>(std::span(&input, 1), io::OpenErrorPolicy::Defer);
            job.frames.end = job.source->frameCount();
            model::postTo(this, [this, job, id] { devices_.enqueue(job, id); });
        } catch (...) {
            job.onEnd({.error = currentError()});
        }
    });
}

void SourceScanner::stop()
{
    std::exchange(stop_, {}).request_stop();
}

void SourceScanner::rewind()
{
    stop();
    nextFrame_ = 0;
}

void SourceScanner::setPaused(bool isPaused)
{
    isPaused_ = isPaused;
    isPaused ? stop() : schedule();
}

} // namespace ocellus::controllers
