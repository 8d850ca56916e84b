#include "ui/workspace/object_scan.h"

#include "engine/run/job.h"
#include "engine/run/measuring.h"
#include "ui/workspace/qt_support.h"

namespace ocellus {

ObjectScan::ObjectScan(Workspace& workspace, SourceRunner::Send send) : workspace_(workspace), runner_(std::move(send))
{
    settling_.setSingleShot(true);
    settling_.setInterval(400);
    connect(&settling_, &QTimer::timeout, this, &ObjectScan::scan);
    connect(&workspace, &Workspace::currentSourceChanged, this, &ObjectScan::restart);
    connect(&workspace, &Workspace::pipelineChanged, this, &ObjectScan::restart);
    connect(&workspace, &Workspace::protocolChanged, this, [this] {
        if (workspace_.protocol().regions != regions_)
            restart();
    });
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
    regions_ = workspace_.protocol().regions;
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
    job.onEnd = [this, stop = job.stop](const JobEnd& end) {
        postTo(this, [this, stop, end] {
            // What stops the very first frame is shown on its step.
            if (!stop.stop_requested() && end.error && next_ > 0)
                Q_EMIT workspace_.problemArose(tr("The search stopped after %1 of %2 frames. %3")
                                                   .arg(next_)
                                                   .arg(inliers_.size())
                                                   .arg(end.error->what()));
        });
    };
    runner_.run(std::move(job), *workspace_.currentSource());
}

} // namespace ocellus
