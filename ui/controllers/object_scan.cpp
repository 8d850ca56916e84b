#include "ui/controllers/object_scan.h"

#include "engine/batch/measurement_setup.h"
#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

ObjectScan::ObjectScan(model::Workspace& workspace, DeviceController& devices)
    : workspace_(workspace), scanner_(devices)
{
    connect(&scanner_, &SourceScanner::due, this, &ObjectScan::scan);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &ObjectScan::restart);
    connect(&workspace, &model::Workspace::pipelineChanged, this, &ObjectScan::restart);
    connect(&workspace, &model::Workspace::measurementChanged, this, [this] {
        if (workspace_.measurementSettings().regions != regions_)
            restart();
    });
}

void ObjectScan::restart()
{
    scanner_.rewind();
    regions_ = workspace_.measurementSettings().regions;
    const bool applies = !model::referencePathOf(workspace_.pipeline()).value_or("").empty() &&
                         workspace_.frameCount() > 1 &&
                         ops::outputKindOf(workspace_.pipeline()) == ops::OutputKind::Frames;
    matches_.assign(applies ? workspace_.frameCount() : 0, std::nullopt);
    scanner_.schedule();
    Q_EMIT changed();
}

void ObjectScan::scan()
{
    if (scanner_.nextFrame() >= std::ssize(matches_))
        return;
    SourceScanner::Scan scan{workspace_.pipeline(),
                             batch::inputOverridesOf(workspace_.pipeline(), workspace_.measurementSettings())};
    scan.pipeline.resize(*ops::matchStepIndex(scan.pipeline) + 1);
    const auto record = [this](int frame, FrameMatch match) {
        matches_.at(frame) = match;
        Q_EMIT changed();
    };
    scan.onSkipped = [record](int frame, const Error& /*shownWhenViewed*/) { record(frame, {}); };
    scan.onFrame = [record, measurer = batch::measurerFor(scan.pipeline, workspace_.measurementSettings())](
                       const FrameResult& result) {
        const Table objects = *measurer.measureWithoutTracking(result).detections.findWith(Role::Matches);
        return std::bind_front(record, result.frame.index,
                               objects.empty()
                                   ? FrameMatch()
                                   : FrameMatch{true, static_cast<int>(objects.number(Role::Score, 0).value_or(0))});
    };
    scan.onEnd = [this](const runtime::JobEnd& end) {
        // An error on the first frame is already shown on the step's card.
        if (end.error && scanner_.nextFrame() > 0)
            Q_EMIT workspace_.errorOccurred(tr("The search stopped after %1 of %2 frames. %3")
                                                .arg(scanner_.nextFrame())
                                                .arg(matches_.size())
                                                .arg(end.error->what()));
    };
    scanner_.start(*workspace_.currentSource(), std::move(scan));
}

} // namespace ocellus::controllers
