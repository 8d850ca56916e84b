#include "ui/controllers/region_scan.h"

#include "engine/batch/measurement_setup.h"

namespace ocellus::controllers {

RegionScan::RegionScan(model::Workspace& workspace, DeviceController& devices)
    : workspace_(workspace), scanner_(devices)
{
    const auto restartIfOutdated = [this] {
        if (workspace_.measurementSettings().regions != regions_ || neededSteps() != steps_)
            restart();
    };
    connect(&scanner_, &SourceScanner::due, this, &RegionScan::scan);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &RegionScan::restart);
    connect(&workspace, &model::Workspace::pipelineChanged, this, restartIfOutdated);
    connect(&workspace, &model::Workspace::measurementChanged, this, restartIfOutdated);
}

void RegionScan::setRequested(bool isRequested)
{
    if (std::exchange(isRequested_, isRequested) != isRequested)
        scanner_.schedule();
}

/// The frames themselves are measured, unless they are aligned.
Pipeline RegionScan::neededSteps() const
{
    return batch::movesPixels(workspace_.pipeline()) ? workspace_.pipeline() : Pipeline();
}

void RegionScan::restart()
{
    scanner_.rewind();
    regions_ = workspace_.measurementSettings().regions;
    steps_ = neededSteps();
    plots_ = {};
    scanner_.schedule();
    Q_EMIT changed();
}

void RegionScan::scan()
{
    scanner_.stop();
    if (!isRequested_ || scanner_.nextFrame() >= workspace_.frameCount())
        return;
    SourceScanner::Scan scan{.pipeline = steps_, .wantsPixels = true};
    scan.onFrame = [this, regions = regions_](FrameResult result) {
        result.measurements.regions = regions;
        return [this, frame = result.frame.index, measures = analysis::measureRegions(result)] {
            plots_.add(frame, measures);
            Q_EMIT changed();
        };
    };
    scan.onSkipped = [](int /*frame*/, const Error& /*shownWhenViewed*/) {};
    scan.onEnd = [](const runtime::JobEnd& /*shownWhenViewed*/) {};
    scanner_.start(*workspace_.currentSource(), std::move(scan));
}

} // namespace ocellus::controllers
