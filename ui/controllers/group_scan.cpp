#include "ui/controllers/group_scan.h"

#include "engine/batch/measurement_setup.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {
namespace {

std::shared_ptr<const render::GroupPlots> plotsOf(std::span<const ScannedFrame> frames, const Pipeline& pipeline,
                                                  const analysis::MeasurementSettings& settings,
                                                  const std::stop_token& stop)
{
    analysis::Measurer measurer = batch::measurerFor(pipeline, settings);
    const InputOverrides overrides = batch::inputOverridesOf(pipeline, settings);
    analysis::GroupComparison comparison =
        analysis::comparisonsOf(settings.comparedColumns, batch::minFramesOf(pipeline)).front();
    for (std::size_t i = 0; i < frames.size() && !stop.stop_requested(); ++i) {
        FrameResult result = *frames[i];
        overrides.calibrate(result.frame);
        comparison.add(measurer.measure(std::move(result)));
    }
    return std::make_shared<render::GroupPlots>(comparison);
}

} // namespace

GroupScan::GroupScan(model::Workspace& workspace, DeviceController& devices) : workspace_(workspace), scanner_(devices)
{
    connect(&scanner_, &SourceScanner::due, this, &GroupScan::scan);
    connect(&workspace, &model::Workspace::pipelineChanged, this, &GroupScan::restart);
    connect(&workspace, &model::Workspace::sourcesChanged, this, &GroupScan::restart);
    connect(&workspace, &model::Workspace::sourceOpened, this, &GroupScan::restart);
    connect(&workspace, &model::Workspace::measurementChanged, this, [this] {
        if (scanOverridesOf(workspace_.pipeline(), workspace_.measurementSettings()) != overrides_)
            restart();
        else if (nextSource_ == workspace_.sources().size())
            compare();
    });
}

void GroupScan::setRequested(bool isRequested)
{
    if (std::exchange(isRequested_, isRequested) != isRequested)
        scanner_.schedule();
}

void GroupScan::restart()
{
    scanner_.rewind();
    std::exchange(compareStop_, {}).request_stop();
    overrides_ = scanOverridesOf(workspace_.pipeline(), workspace_.measurementSettings());
    nextSource_ = 0;
    framesBeforeSource_ = 0;
    frames_.clear();
    plots_.reset();
    scanProblem_.clear();
    compareProblem_.clear();
    scanner_.schedule();
    Q_EMIT changed();
}

void GroupScan::scan()
{
    // A volume cannot be resumed halfway, so each source starts again from its first frame.
    scanner_.rewind();
    std::erase_if(frames_, [this](const ScannedFrame& any) { return any->frame.index >= framesBeforeSource_; });
    if (!isRequested_)
        return;
    if (nextSource_ == workspace_.sources().size()) {
        compare();
        return;
    }
    const model::Source& source = workspace_.sources().at(nextSource_);
    SourceScanner::Scan scan{workspace_.pipeline(), overrides_};
    scan.onFrame = [this, offset = framesBeforeSource_,
                    measurer = batch::measurerFor(scan.pipeline, {})](FrameResult result) {
        result.frame.index += offset; // As in an export of all sources, so that no track goes on into the next.
        return [this, kept = withoutPixelData(result, measurer)] {
            frames_.push_back(kept);
            Q_EMIT changed();
        };
    };
    scan.onSkipped = [this](int /*frame*/, const Error& cause) {
        scanProblem_ = tr("A frame is left out. %1").arg(cause.what());
    };
    scan.onEnd = [this, frames = source.frameCountInExports()](const runtime::JobEnd& end) {
        if (end.error)
            scanProblem_ = tr("A source is incomplete. %1").arg(end.error->what());
        if (end.cancelled)
            return;
        framesBeforeSource_ += frames;
        ++nextSource_;
        this->scan();
    };
    scanner_.start(source, std::move(scan));
}

void GroupScan::compare()
{
    std::exchange(compareStop_, {}).request_stop();
    if (!isRequested_)
        return;
    comparer_.post([this, frames = frames_, pipeline = workspace_.pipeline(),
                    settings = workspace_.measurementSettings(), stop = compareStop_.get_token()] {
        std::shared_ptr<const render::GroupPlots> plots;
        QString problem;
        try {
            plots = plotsOf(frames, pipeline, settings, stop);
        } catch (const Error& error) {
            problem = error.what();
        }
        model::postTo(this, [this, stop, plots, problem] {
            if (stop.stop_requested())
                return;
            plots_ = plots;
            compareProblem_ = problem;
            Q_EMIT changed();
        });
    });
}

} // namespace ocellus::controllers
