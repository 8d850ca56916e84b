#include "engine/batch/batch_files.h"

#include "engine/analysis/full_frame.h"
#include "engine/batch/measurement_setup.h"
#include "engine/batch/report_method.h"
#include "engine/data/mosaic.h"
#include "engine/io/tables/statistics_writers.h"
#include "engine/io/trace/trace_writer.h"
#include "engine/ops/operation.h"

#include <cmath>

namespace ocellus::batch {
namespace {

std::optional<io::ImageFormat> rasterFormatOf(std::span<const io::PlannedFile> files, io::ImagePurpose purpose)
{
    if (files.empty() || isSvg(files.front().path))
        return std::nullopt;
    return io::imageFormatOf(files.front().path, purpose, 1);
}

} // namespace

FrameResult withMissingAsZero(FrameResult result, const Pipeline& pipeline)
{
    if (result.image.type() != SampleType::Float32 || !(movesPixels(pipeline) || result.frame.mosaic))
        return result;
    result.image = result.image.clone();
    std::ranges::replace_if(
        result.image.samples<float>(), [](float value) { return std::isnan(value); }, 0.0F);
    return result;
}

TableExportContext tableContextOf(const Batch& batch, std::span<const opencl::DeviceInfo> devices)
{
    TableExportContext tableContext{batch.pipeline, batch.measurementSettings, batch.inputs->isCalibrated(),
                                    batch.inputs->statedRate().has_value(), batch.csvStyle};
    for (const opencl::DeviceInfo& device : devices)
        tableContext.devices.push_back({device.name, device.index, device.platform, device.driver});
    return tableContext;
}

BatchFiles::BatchFiles(const Batch& batch, std::span<const opencl::DeviceInfo> devices, const BatchObserver& observer,
                       PlannedFiles files)
    : batch_(batch), devices_(devices), observer_(observer), tableContext_(tableContextOf(batch, devices)),
      pixelFormat_(rasterFormatOf(files.pixels, io::ImagePurpose::Analysis)),
      annotatedFormat_(rasterFormatOf(files.annotated, io::ImagePurpose::Display)),
      pixels_(std::move(files.pixels), imageWriters(io::ImagePurpose::Analysis)),
      annotated_(std::move(files.annotated), isSvg(batch.outputs.annotated) ? svgWriters(SvgBackground::Image)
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

BatchFiles::Images BatchFiles::encode(const FrameResult& result, const FrameResult& shown, double sourceTime) const
{
    Images images;
    if (pixelFormat_) {
        const std::shared_ptr<const Mosaic>& mosaic = result.frame.mosaic;
        if (mosaic && mosaic->render && pixelFormat_ != io::ImageFormat::Tiff)
            throw Error(ErrorKind::Usage,
                        "The mosaic of {}×{} is streamed to a pyramid, so its file must end in .ome.tif",
                        mosaic->layout.size.width, mosaic->layout.size.height);
        images.pixels.result = withMissingAsZero(result, batch_.pipeline);
        images.pixels.encoded = io::encodeFrame(*pixelFormat_, images.pixels.result, allocate_);
    }
    if (!batch_.outputs.annotated.empty() || !batch_.outputs.overlay.empty())
        images.annotated.result = images.overlay = analysis::embedInFullFrame(shown);
    if (annotatedFormat_) {
        images.annotated.result.image = batch_.renderer.annotate(images.overlay, batch_.appearance, allocate_);
        images.annotated.result.frame.time = sourceTime;
        images.annotated.result.frame.mosaic = nullptr;
        images.annotated.encoded = io::encodeFrame(*annotatedFormat_, images.annotated.result, allocate_);
    }
    return images;
}

void BatchFiles::write(const FrameResult& result, const Images& images)
{
    pixels_.write(images.pixels.result, images.pixels.encoded);
    if (part_)
        part_->write(result);
    for (io::OutputSeries& series : others_)
        series.write(result);
    overlay_.write(images.overlay);
    annotated_.write(images.annotated.result, images.annotated.encoded);
}

/// The shard's result file is written even without frames, since its existence marks the shard as done.
void BatchFiles::commit(io::TraceWriter* trace)
{
    forEach(&io::OutputSeries::close);
    const std::unique_ptr<platform::StagedFile> part = part_ ? part_->close() : nullptr;
    if (trace)
        trace->commit();
    forEach(&io::OutputSeries::commit);
    if (part)
        part->commit();
}

void BatchFiles::forEach(void (io::OutputSeries::*act)())
{
    for (io::OutputSeries* series : {&pixels_, &annotated_, &overlay_})
        (series->*act)();
    std::ranges::for_each(others_, act);
}

io::OutputSeries::Open BatchFiles::imageWriters(io::ImagePurpose use) const
{
    constexpr double minPlaybackRate = 1;
    constexpr double maxPlaybackRate = 60;
    std::optional<double> rate = batch_.inputs->frameRate();
    if (const std::optional<double> stated =
            batch_.measurementSettings.frameRate ? batch_.measurementSettings.frameRate : batch_.inputs->statedRate();
        !rate && stated)
        rate = std::clamp(*stated, minPlaybackRate, maxPlaybackRate);
    return [use, options = io::ImageWriterOptions{1, rate, observer_.onWarning}](const io::PlannedFile& file) mutable {
        options.frameCount = file.frames.size();
        return io::openImageWriter(file.path, use, options);
    };
}

io::OutputSeries::Open BatchFiles::svgWriters(SvgBackground background) const
{
    return [=, this](const io::PlannedFile& file) {
        return batch_.renderer.openSvgWriter(file.path, background, batch_.appearance);
    };
}

std::unique_ptr<io::Writer> BatchFiles::openReport(const io::PlannedFile& file) const
{
    const int wanted = batch_.reportedFrame.value_or(-1);
    const bool holdsWanted = wanted >= file.frames.begin && wanted < file.frames.end;
    const int shown = holdsWanted ? wanted : file.frames.begin + file.frames.size() / 2;
    return batch_.renderer.openReportWriter(file.path, {shown, minFramesOf(batch_.pipeline), batch_.appearance,
                                                        reportMethodOf(batch_, file.frames, devices_), batch_.pipeline,
                                                        batch_.measurementSettings.comparedColumns});
}

} // namespace ocellus::batch
