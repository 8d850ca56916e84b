#include "engine/run/batch.h"

#include "engine/annotate/annotate.h"
#include "engine/annotate/svg_writer.h"
#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/io/appearances_writer.h"
#include "engine/io/picture_writer.h"
#include "engine/io/roi_writer.h"
#include "engine/io/statistics_writers.h"
#include "engine/measure/trails.h"
#include "engine/measure/whole_frame.h"
#include "engine/ops/operation.h"
#include "engine/run/batch_plan.h"
#include "engine/run/measuring.h"
#include "engine/run/report_method.h"
#include "engine/trace/trace_writer.h"

namespace ocellus {
namespace {

/// All the files that frames go to.
class BatchFiles {
public:
    BatchFiles(const Batch& batch, std::span<const DeviceInfo> devices, const BatchObserver& observer,
               PlannedFiles files)
        : batch_(batch), devices_(devices), observer_(observer),
          pixels_(std::move(files.pixels), pictures(PictureUse::Measured)),
          annotated_(std::move(files.annotated),
                     isSvg(batch.outputs.annotated) ? drawings(SvgGround::Picture) : pictures(PictureUse::Shown)),
          overlay_(std::move(files.overlay), drawings(SvgGround::Clear))
    {
        const CsvStyle style = batch.csvStyle;
        const int leastFrames = leastFramesOf(batch.pipeline);
        others_.emplace_back(std::move(files.results), [this](const PlannedFile& file) { return openResults(file); });
        others_.emplace_back(std::move(files.appearances),
                             [=](const PlannedFile& file) { return openAppearancesWriter(file.path, style); });
        others_.emplace_back(std::move(files.summary),
                             [=](const PlannedFile& file) { return openSummaryWriter(file.path, style, leastFrames); });
        others_.emplace_back(std::move(files.tracks),
                             [=](const PlannedFile& file) { return openTracksWriter(file.path, style, leastFrames); });
        others_.emplace_back(std::move(files.rois),
                             [](const PlannedFile& file) { return openRoiWriter(file.path, file.frames.size()); });
        others_.emplace_back(std::move(files.report), [this](const PlannedFile& file) { return openReport(file); });
    }

    /// A video plays at the pace of `ownTime`, whatever frame rate its measurements were given.
    void write(const FrameResult& result, double ownTime)
    {
        pixels_.write(result);
        for (OutputSeries& series : others_)
            series.write(result);
        const Outputs& outputs = batch_.outputs;
        if (outputs.annotated.empty() && outputs.overlay.empty())
            return;
        FrameResult whole = inWholeFrame(result);
        overlay_.write(whole);
        if (!outputs.annotated.empty() && !isSvg(outputs.annotated)) {
            whole.picture = annotate(whole, batch_.appearance);
            whole.frame.time = ownTime;
        }
        annotated_.write(whole);
    }

    void forEach(void (OutputSeries::*act)())
    {
        for (OutputSeries* series : {&pixels_, &annotated_, &overlay_})
            (series->*act)();
        std::ranges::for_each(others_, act);
    }

private:
    OutputSeries::Open pictures(PictureUse use) const
    {
        constexpr double slowestToPlay = 1, fastestToPlay = 60;
        std::optional<double> rate = batch_.inputs->frameRate();
        if (!rate && batch_.protocol.frameRate)
            rate = std::clamp(*batch_.protocol.frameRate, slowestToPlay, fastestToPlay);
        return [=, this](const PlannedFile& file) {
            return openPictureWriter(file.path, use, {file.frames.size(), rate, observer_.onWarning});
        };
    }

    OutputSeries::Open drawings(SvgGround ground) const
    {
        return [=, this](const PlannedFile& file) { return openSvgWriter(file.path, ground, batch_.appearance); };
    }

    std::unique_ptr<Writer> openResults(const PlannedFile& file) const
    {
        Provenance provenance{
            {}, formatPipeline(batch_.pipeline, file.path), formatProtocol(batch_.protocol, file.path)};
        for (const DeviceInfo& device : devices_)
            provenance.devices.push_back({device.name, device.index, device.platform, device.driver});
        return openResultsWriter(file.path, provenance, csvLayoutOf(batch_));
    }

    std::unique_ptr<Writer> openReport(const PlannedFile& file) const
    {
        const int shown = batch_.reportedFrame.value_or(file.frames.begin + file.frames.size() / 2);
        return openReportWriter(file.path, {shown, leastFramesOf(batch_.pipeline), batch_.appearance,
                                            reportMethodOf(batch_, file.frames, devices_)});
    }

    const Batch& batch_;
    std::span<const DeviceInfo> devices_;
    const BatchObserver& observer_;
    OutputSeries pixels_, annotated_, overlay_;
    std::vector<OutputSeries> others_;
};

bool drawsFrames(const Outputs& outputs)
{
    return !outputs.annotated.empty() || !outputs.overlay.empty() || !outputs.report.empty();
}

} // namespace

std::vector<std::string> Outputs::ofFrames() const
{
    std::vector<std::string> names{pixels, annotated, results, appearances, overlay, summary, tracks, rois, report};
    std::erase(names, "");
    return names;
}

bool Batch::needsFonts() const
{
    const bool hasCaptions = appearance.hasScaleBar || appearance.hasTimeStamp || placeOf("track", pipeline);
    return !outputs.report.empty() || (hasCaptions && !outputs.annotated.empty());
}

CsvLayout csvLayoutOf(const Batch& batch)
{
    const Protocol& protocol = batch.protocol;
    const bool isCalibrated = protocol.pixelSize || batch.inputs->isCalibrated();
    CsvLayout layout{.isTracked = placeOf("track", batch.pipeline).has_value(),
                     .units = {.unit = isCalibrated ? protocol.shownUnit() : LengthUnit::Pixel,
                               .isTimed = protocol.frameRate || batch.inputs->frameRate()},
                     .style = batch.csvStyle};
    using enum Layer;
    for (const auto& [operation, kind] : {std::pair("circles", Circles),
                                          {"lines", Lines},
                                          {"segments", Segments},
                                          {"features", Keypoints},
                                          {"match", Objects}}) {
        if (placeOf(operation, batch.pipeline))
            layout.kinds.push_back(kind);
    }
    return layout;
}

void checkBatch(const Batch& batch)
{
    planAndCheck(batch);
}

bool runBatch(const Fleet& fleet, const Batch& batch, const BatchObserver& observer, std::stop_token stop)
{
    const Outputs& outputs = batch.outputs;
    const std::vector<DeviceInfo> devices = fleet.devices();
    BatchFiles files(batch, devices, observer, planAndCheck(batch));
    const auto trace = outputs.trace.empty() ? nullptr : std::make_unique<TraceWriter>(outputs.trace);
    Measurer measurer = measurerFor(batch.pipeline, batch.protocol);
    Trails trails;
    bool warnsOfNoScale = batch.appearance.hasScaleBar && !(outputs.annotated + outputs.overlay).empty();

    Job job{.source = batch.inputs,
            .frames = batch.frames,
            .pipeline = batch.pipeline,
            .wantsPixels = !outputs.pixels.empty() || drawsFrames(outputs),
            .stop = std::move(stop),
            .framing = framingOf(batch.pipeline, batch.protocol),
            .onEstimate = observer.onEstimate,
            .onHeadway = observer.onHeadway,
            .onSkipped = observer.onSkipped,
            .onBuildLog = observer.onBuildLog};
    const auto warn = [&](const std::string& text) {
        if (!text.empty() && observer.onWarning)
            observer.onWarning(text);
    };
    job.onFrame = [&](const FrameResult& found) {
        FrameResult result = measurer.measure(found);
        if (drawsFrames(outputs)) {
            trails.extend(result);
            result.measures.trails = trails.of(result);
        }
        files.write(result, found.frame.time);
        warn(result.warning);
        if (!Scale::of(result).isCalibrated() && std::exchange(warnsOfNoScale, false))
            warn(fmt::format("\"{}\" has no pixel size, so it gets no scale bar.", result.frame.source));
        if (observer.onFrame)
            observer.onFrame(result);
    };
    if (trace || observer.onSpans) {
        job.onSpans = [&](std::span<const Span> spans) {
            if (trace && !spans.empty())
                trace->write(spans, devices.at(spans.front().device).label);
            if (observer.onSpans)
                observer.onSpans(spans);
        };
    }
    if (!fleet.run(std::move(job), observer.onWarning))
        return false;

    files.forEach(&OutputSeries::close);
    if (trace)
        trace->commit();
    files.forEach(&OutputSeries::commit);
    return true;
}

} // namespace ocellus
