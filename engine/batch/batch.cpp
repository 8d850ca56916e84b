#include "engine/batch/batch.h"

#include "engine/analysis/full_frame.h"
#include "engine/analysis/slice_objects.h"
#include "engine/analysis/trails.h"
#include "engine/batch/measurement_setup.h"
#include "engine/batch/report_method.h"
#include "engine/batch/table_export_context.h"
#include "engine/io/image_writer.h"
#include "engine/io/tables/statistics_writers.h"
#include "engine/io/trace/trace_writer.h"
#include "engine/ops/operation.h"

#include <cmath>

namespace ocellus::batch {
namespace {

TableExportContext tableContextOf(const Batch& batch, std::span<const opencl::DeviceInfo> devices)
{
    TableExportContext tableContext{batch.pipeline, batch.measurementSettings, batch.inputs->isCalibrated(),
                                    batch.inputs->statedRate().has_value(), batch.csvStyle};
    for (const opencl::DeviceInfo& device : devices)
        tableContext.devices.push_back({device.name, device.index, device.platform, device.driver});
    return tableContext;
}

/// Within a pipeline, pixels that `align` leaves uncovered are NaN. Files get 0, which every format and program
/// supports.
FrameResult withMissingAsZero(FrameResult result)
{
    if (result.image.type() != SampleType::Float32)
        return result;
    result.image = result.image.clone();
    std::ranges::replace_if(
        result.image.samples<float>(), [](float value) { return std::isnan(value); }, 0.0F);
    return result;
}

/// The writers for all of a batch's per-frame outputs.
class BatchFiles {
public:
    BatchFiles(const Batch& batch, std::span<const opencl::DeviceInfo> devices, const BatchObserver& observer,
               PlannedFiles files)
        : batch_(batch), devices_(devices), observer_(observer), tableContext_(tableContextOf(batch, devices)),
          pixels_(std::move(files.pixels), imageWriters(io::ImagePurpose::Analysis)),
          annotated_(std::move(files.annotated), isSvg(batch.outputs.annotated)
                                                     ? svgWriters(SvgBackground::Image)
                                                     : imageWriters(io::ImagePurpose::Display)),
          overlay_(std::move(files.overlay), svgWriters(SvgBackground::Transparent)), others_(tableContext_.open(files))
    {
        others_.emplace_back(std::move(files.report), [this](const io::PlannedFile& file) { return openReport(file); });
        others_.emplace_back(std::move(files.regionStatistics), [this](const io::PlannedFile& file) {
            return io::openRegionWriter(file.path, batch_.csvStyle);
        });
        if (batch.part && !batch.partPath.empty())
            part_ = io::openShardWriter(batch.partPath, tableContext_.provenanceOf(batch.partPath), *batch.part);
    }

    /// A video is written with the source's timestamps, even if measurements use another frame rate.
    void write(const FrameResult& result, double sourceTime)
    {
        const Outputs& outputs = batch_.outputs;
        if (!outputs.pixels.empty())
            pixels_.write(movesPixels(batch_.pipeline) ? withMissingAsZero(result) : result);
        if (part_)
            part_->write(result);
        for (io::OutputSeries& series : others_)
            series.write(result);
        if (outputs.annotated.empty() && outputs.overlay.empty())
            return;
        FrameResult whole = analysis::embedInFullFrame(slices_.withVolumeRows(result));
        overlay_.write(whole);
        if (!outputs.annotated.empty() && !isSvg(outputs.annotated)) {
            whole.image = batch_.renderer.annotate(whole, batch_.appearance);
            whole.frame.time = sourceTime;
        }
        annotated_.write(whole);
    }

    /// The shard's result file is written even without frames, since its existence marks the shard as done.
    void commit(io::TraceWriter* trace)
    {
        forEach(&io::OutputSeries::close);
        const std::unique_ptr<platform::StagedFile> part = part_ ? part_->close() : nullptr;
        if (trace)
            trace->commit();
        forEach(&io::OutputSeries::commit);
        if (part)
            part->commit();
    }

private:
    void forEach(void (io::OutputSeries::*act)())
    {
        for (io::OutputSeries* series : {&pixels_, &annotated_, &overlay_})
            (series->*act)();
        std::ranges::for_each(others_, act);
    }

    io::OutputSeries::Open imageWriters(io::ImagePurpose use) const
    {
        constexpr double minPlaybackRate = 1;
        constexpr double maxPlaybackRate = 60;
        std::optional<double> rate = batch_.inputs->frameRate();
        if (const std::optional<double> stated = batch_.measurementSettings.frameRate
                                                     ? batch_.measurementSettings.frameRate
                                                     : batch_.inputs->statedRate();
            !rate && stated)
            rate = std::clamp(*stated, minPlaybackRate, maxPlaybackRate);
        return
            [use, options = io::ImageWriterOptions{1, rate, observer_.onWarning}](const io::PlannedFile& file) mutable {
                options.frameCount = file.frames.size();
                return io::openImageWriter(file.path, use, options);
            };
    }

    io::OutputSeries::Open svgWriters(SvgBackground background) const
    {
        return [=, this](const io::PlannedFile& file) {
            return batch_.renderer.openSvgWriter(file.path, background, batch_.appearance);
        };
    }

    std::unique_ptr<io::Writer> openReport(const io::PlannedFile& file) const
    {
        const int wanted = batch_.reportedFrame.value_or(-1);
        const bool holdsWanted = wanted >= file.frames.begin && wanted < file.frames.end;
        const int shown = holdsWanted ? wanted : file.frames.begin + file.frames.size() / 2;
        return batch_.renderer.openReportWriter(file.path,
                                                {shown, minFramesOf(batch_.pipeline), batch_.appearance,
                                                 reportMethodOf(batch_, file.frames, devices_), batch_.pipeline,
                                                 batch_.measurementSettings.comparedColumns});
    }

    const Batch& batch_;
    std::span<const opencl::DeviceInfo> devices_;
    const BatchObserver& observer_;
    TableExportContext tableContext_;
    io::OutputSeries pixels_, annotated_, overlay_;
    std::vector<io::OutputSeries> others_;
    std::unique_ptr<io::Writer> part_;
    analysis::SliceObjects slices_;
};

bool drawsFrames(const Outputs& outputs)
{
    return !outputs.annotated.empty() || !outputs.overlay.empty() || !outputs.report.empty();
}

/// Collects a frame's warnings. One that would repeat for every frame is given only once.
class WarningFilter {
public:
    explicit WarningFilter(const Batch& batch)
        : needsScale_(batch.appearance.hasScaleBar && !(batch.outputs.annotated + batch.outputs.overlay).empty())
    {
    }

    std::vector<std::string> warningsFor(const FrameResult& result)
    {
        const Frame& frame = result.frame;
        std::vector<std::string> texts;
        if (!result.warning.empty())
            texts.push_back(result.warning);
        if (!UnitScale::of(result).isCalibrated() && std::exchange(needsScale_, false))
            texts.push_back(fmt::format("\"{}\" has no pixel size, so it gets no scale bar.", frame.source));
        return texts;
    }

private:
    bool needsScale_;
};

bool needsPixels(const Outputs& outputs)
{
    return !outputs.pixels.empty() || !outputs.regionStatistics.empty() || drawsFrames(outputs);
}

} // namespace

std::vector<std::string> Outputs::framePaths() const
{
    std::vector<std::string> names;
    for (const auto path : allFramePaths) {
        if (!(this->*path).empty())
            names.push_back(this->*path);
    }
    return names;
}

Outputs Outputs::tables() const
{
    Outputs only;
    for (const Table& table : allTables)
        only.*table.path = this->*table.path;
    return only;
}

Outputs Outputs::withoutTables() const
{
    Outputs rest = *this;
    for (const Table& table : allTables)
        (rest.*table.path).clear();
    return rest;
}

bool Batch::needsFonts() const
{
    const bool hasCaptions = appearance.hasScaleBar || appearance.hasTimeStamp || ops::stepIndexOf("track", pipeline);
    return !outputs.report.empty() || (hasCaptions && !outputs.annotated.empty());
}

io::CsvLayout csvLayoutOf(const Batch& batch)
{
    return tableContextOf(batch, {}).layout();
}

void checkBatch(const Batch& batch)
{
    planAndCheck(batch);
}

bool runBatch(const runtime::MultiDeviceExecutor& executor, const Batch& batch, const BatchObserver& observer,
              std::stop_token stop)
{
    const Outputs& outputs = batch.outputs;
    const std::vector<opencl::DeviceInfo> devices = executor.devices();
    BatchFiles files(batch, devices, observer, planAndCheck(batch));
    const auto trace = outputs.trace.empty() ? nullptr : std::make_unique<io::TraceWriter>(outputs.trace);
    analysis::Measurer measurer = measurerFor(batch.pipeline, batch.measurementSettings);
    analysis::Trails trails;
    WarningFilter warnings(batch);

    runtime::Job job{.source = batch.inputs,
                     .frames = batch.frames,
                     .pipeline = batch.pipeline,
                     .wantsPixels = needsPixels(outputs),
                     .stop = std::move(stop),
                     .overrides = inputOverridesOf(batch.pipeline, batch.measurementSettings),
                     .onEstimate = observer.onEstimate,
                     .onProgress = observer.onProgress,
                     .onSkipped = observer.onSkipped,
                     .onBuildLog = observer.onBuildLog,
                     .isShard = batch.part && batch.part->shard.count > 1};
    job.onFrame = [&](const FrameResult& found) {
        FrameResult result = batch.part ? measurer.measureWithoutTracking(found) : measurer.measure(found);
        for (const analysis::ColumnFilter& filter : batch.measurementSettings.filters)
            filter.check(result);
        if (drawsFrames(outputs)) {
            trails.extend(result);
            result.measurements.trails = trails.of(result);
        }
        files.write(result,
                    batch.inputs->sourceOf(found.frame.index).series.frames->frameRate() ? found.frame.time : 0);
        if (observer.onWarning)
            std::ranges::for_each(warnings.warningsFor(result), observer.onWarning);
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
    if (batch.frames.size() > 0 && !executor.run(std::move(job), observer.onWarning))
        return false;
    files.commit(trace.get());
    return true;
}

} // namespace ocellus::batch
