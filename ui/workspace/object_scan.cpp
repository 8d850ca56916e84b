#include "ui/workspace/object_scan.h"

#include "engine/run/job.h"
#include "engine/run/measuring.h"
#include "ui/workspace/qt_support.h"

namespace ocellus {

ObjectScan::ObjectScan(Workspace& workspace, std::function<void(Job, int)> send)
    : workspace_(workspace), send_(std::move(send))
{
    settling_.setSingleShot(true);
    settling_.setInterval(400);
    connect(&settling_, &QTimer::timeout, this, &ObjectScan::scan);
    connect(&workspace, &Workspace::currentSourceChanged, this, &ObjectScan::restart);
    connect(&workspace, &Workspace::pipelineChanged, this, &ObjectScan::restart);
    connect(&workspace, &Workspace::protocolChanged, this, &ObjectScan::restart);
}

void ObjectScan::pause()
{
    isPaused_ = true;
    std::exchange(stop_, {}).request_stop();
}

void ObjectScan::resume()
{
    isPaused_ = false;
    settling_.start();
}

void ObjectScan::restart()
{
    std::exchange(stop_, {}).request_stop();
    const bool applies = !soughtFileOf(workspace_.pipeline()).value_or("").empty() && workspace_.frameCount() > 1 &&
                         yieldOf(workspace_.pipeline()) == Yield::Frames;
    inliers_.assign(applies ? workspace_.frameCount() : 0, std::nullopt);
    next_ = 0;
    settling_.start();
    Q_EMIT changed();
}

void ObjectScan::scan()
{
    std::exchange(stop_, {}).request_stop();
    if (isPaused_ || next_ >= std::ssize(inliers_))
        return;
    Job job{.frames = {next_, static_cast<int>(inliers_.size())},
            .pipeline = workspace_.pipeline(),
            .stop = stop_.get_token(),
            .framing = framingOf(workspace_.pipeline(), workspace_.protocol())};
    job.pipeline.resize(*findsObjects(job.pipeline) + 1);
    const auto note = [this, stop = job.stop](int frame, int inliers) {
        postTo(this, [this, stop, frame, inliers] {
            if (stop.stop_requested())
                return;
            inliers_.at(frame) = inliers;
            next_ = frame + 1;
            Q_EMIT changed();
        });
    };
    job.onSkipped = [note](int index, const Error& /*shownWhenViewed*/) { note(index, 0); };
    job.onFrame = [note, measurer = measurerFor(job.pipeline, workspace_.protocol())](const FrameResult& result) {
        const std::vector<Object> objects = measurer.measureAlone(result).findings.objects.value();
        note(result.frame.index, objects.empty() ? 0 : static_cast<int>(objects.front().inliers));
    };

    // Opened afresh, so that scrubbing does not pull a video's decoder away from the scan.
    const Source& source = *workspace_.currentSource();
    opener_.run([this, job = std::move(job), id = source.id(), input = source.input()]() mutable {
        job.source = std::make_shared<Inputs>(std::span(&input, 1), BadFiles::Defer);
        postTo(this, [this, job, id] { send_(job, id); });
    });
}

} // namespace ocellus
