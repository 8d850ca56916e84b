#include "ui/controllers/object_scan.h"

#include "engine/batch/measurement_setup.h"
#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

ObjectScan::ObjectScan(model::Workspace& workspace, SourceRunner::Submit submit)
    : workspace_(workspace), runner_(std::move(submit))
{
    debounce_.setSingleShot(true);
    debounce_.setInterval(400);
    connect(&debounce_, &QTimer::timeout, this, &ObjectScan::scan);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &ObjectScan::restart);
    connect(&workspace, &model::Workspace::pipelineChanged, this, &ObjectScan::restart);
    connect(&workspace, &model::Workspace::measurementChanged, this, [this] {
        if (workspace_.measurementSettings().regions != regions_)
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
    debounce_.start();
}

void ObjectScan::restart()
{
    std::exchange(stop_, {}).request_stop();
    regions_ = workspace_.measurementSettings().regions;
    const bool applies = !model::referencePathOf(workspace_.pipeline()).value_or("").empty() &&
                         workspace_.frameCount() > 1 &&
                         ops::outputKindOf(workspace_.pipeline()) == ops::OutputKind::Frames;
    inliers_.assign(applies ? workspace_.frameCount() : 0, std::nullopt);
    next_ = 0;
    debounce_.start();
    Q_EMIT changed();
}

void ObjectScan::scan()
{
    std::exchange(stop_, {}).request_stop();
    if (isPaused_ || next_ >= std::ssize(inliers_))
        return;
    runtime::Job job{.frames = {next_, static_cast<int>(inliers_.size())},
                     .pipeline = workspace_.pipeline(),
                     .stop = stop_.get_token(),
                     .overrides = batch::inputOverridesOf(workspace_.pipeline(), workspace_.measurementSettings())};
    job.pipeline.resize(*ops::matchStepIndex(job.pipeline) + 1);
    const auto record = [this, stop = job.stop](int frame, int inliers) {
        model::postTo(this, [this, stop, frame, inliers] {
            if (stop.stop_requested())
                return;
            inliers_.at(frame) = inliers;
            next_ = frame + 1;
            Q_EMIT changed();
        });
    };
    job.onSkipped = [record](int index, const Error& /*shownWhenViewed*/) { record(index, 0); };
    job.onFrame = [record, measurer = batch::measurerFor(job.pipeline, workspace_.measurementSettings())](
                      const FrameResult& result) {
        const std::vector<ObjectMatch> objects = measurer.measureWithoutTracking(result).detections.objects.value();
        record(result.frame.index, objects.empty() ? 0 : static_cast<int>(objects.front().inliers));
    };
    job.onEnd = [this, stop = job.stop](const runtime::JobEnd& end) {
        model::postTo(this, [this, stop, end] {
            // An error on the first frame is already shown on the step's card.
            if (!stop.stop_requested() && end.error && next_ > 0)
                Q_EMIT workspace_.errorOccurred(tr("The search stopped after %1 of %2 frames. %3")
                                                    .arg(next_)
                                                    .arg(inliers_.size())
                                                    .arg(end.error->what()));
        });
    };
    runner_.run(std::move(job), *workspace_.currentSource());
}

} // namespace ocellus::controllers
