#include "engine/run/batch.h"

#include "engine/annotate/annotate.h"
#include "engine/annotate/svg_writer.h"
#include "engine/document/pipeline_file.h"
#include "engine/io/appearances_writer.h"
#include "engine/io/output_series.h"
#include "engine/io/picture_writer.h"
#include "engine/io/results_writer.h"
#include "engine/ops/operation.h"
#include "engine/run/setting_files.h"
#include "engine/trace/trace_writer.h"

#include <filesystem>
#include <set>

namespace ocellus {
namespace {

std::string identityOf(const std::string& path)
{
    std::error_code error;
    const std::filesystem::path canonical = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
    return error ? path : canonical.string();
}

/// Makes sure that no output replaces an input or another output.
class NameClaims {
public:
    explicit NameClaims(const Batch& batch)
    {
        for (const auto& paths : {batch.inputs->files(), filesNamedBy(batch.pipeline), batch.otherInputs}) {
            for (const std::string& path : paths)
                inputs_.insert(identityOf(path));
        }
    }

    void claim(const std::string& path)
    {
        const std::string identity = identityOf(path);
        if (inputs_.contains(identity))
            throw Error(Fault::Usage, "\"{}\" is an input, so it cannot be an output too. Choose another name.", path);
        if (!outputs_.insert(identity).second)
            throw Error(Fault::Usage, "\"{}\" would be written twice. Choose another name, or put {{index}} in it.",
                        path);
    }

private:
    std::set<std::string> inputs_, outputs_;
};

void checkPlanesMakeOneStack(const Batch& batch)
{
    const std::optional<Hyperstack>& stack = batch.inputs->hyperstack();
    if (!stack || yieldOf(batch.pipeline) == Yield::Frames)
        return;
    const PlaneChoice& choice = batch.inputs->choice();
    if (stack->channels > 1 && !choice.channel)
        throw Error(Fault::Usage, "A volume would mix this hyperstack's {} channels. Choose one with --channel.",
                    stack->channels);
    if (stack->slices > 1 && stack->times > 1 && !choice.time)
        throw Error(Fault::Usage, "A volume would mix this hyperstack's {} time points. Choose one with --time.",
                    stack->times);
}

bool isSvg(const std::string& path)
{
    return extensionOf(path) == ".svg";
}

void checkSvg(const PlannedFile& file)
{
    if (!isSvg(file.path))
        throw Error(Fault::Usage, "\"{}\" must end in .svg", file.path);
    if (file.frames.size() > 1)
        throw needsSeveralFiles(file.path, fmt::format("{} frames", file.frames.size()));
}

void checkMeasured(const PlannedFile& file)
{
    pictureFormatOf(file.path, PictureUse::Measured, file.frames.size());
}

void checkAnnotated(const PlannedFile& file)
{
    if (isSvg(file.path))
        checkSvg(file);
    else
        pictureFormatOf(file.path, PictureUse::Shown, file.frames.size());
}

void checkNumbers(const PlannedFile& file)
{
    resultsFormatOf(file.path);
}

struct PlannedFiles {
    std::vector<PlannedFile> pixels, annotated, results, appearances, overlay;
};

PlannedFiles planAndCheck(const Batch& batch)
{
    const int count = batch.inputs->frameCount();
    if (batch.frames.begin < 0 || batch.frames.size() <= 0 || batch.frames.end > count)
        throw Error(Fault::Usage, "--frames must lie within 0:{}, and hold at least one frame", count);
    checkPlanesMakeOneStack(batch);
    FrameRange made = batch.frames;
    if (yieldOf(batch.pipeline) == Yield::OnePicture)
        made.end = made.begin + 1;

    NameClaims claims(batch);
    const auto plan = [&](const std::string& pattern, void (*check)(const PlannedFile&)) {
        std::vector<PlannedFile> files =
            pattern.empty() ? std::vector<PlannedFile>{} : planFiles(pattern, *batch.inputs, made);
        for (const PlannedFile& file : files) {
            claims.claim(file.path);
            check(file);
        }
        return files;
    };
    const Outputs& outputs = batch.outputs;
    PlannedFiles files{plan(outputs.pixels, checkMeasured), plan(outputs.annotated, checkAnnotated),
                       plan(outputs.results, checkNumbers), plan(outputs.appearances, checkNumbers),
                       plan(outputs.overlay, checkSvg)};
    if (!outputs.appearances.empty() && !findsObjects(batch.pipeline))
        throw Error(Fault::Usage, "Appearances are those of an object, so the pipeline needs a match step.");
    if (!outputs.trace.empty())
        claims.claim(outputs.trace);
    for (const std::string& path : batch.otherOutputs)
        claims.claim(path);
    return files;
}

} // namespace

CsvColumns csvColumnsOf(const Pipeline& pipeline)
{
    return findsObjects(pipeline) ? CsvColumns::WithObjects : CsvColumns::Usual;
}

void checkBatch(const Batch& batch)
{
    planAndCheck(batch);
}

bool runBatch(const Fleet& fleet, const Batch& batch, const BatchObserver& observer, std::stop_token stop)
{
    PlannedFiles files = planAndCheck(batch);
    const Outputs& outputs = batch.outputs;
    const std::vector<DeviceInfo> devices = fleet.devices();
    Provenance provenance{.columns = csvColumnsOf(batch.pipeline)};
    for (const DeviceInfo& device : devices)
        provenance.devices.push_back({device.name, device.index, device.platform, device.driver});
    const auto pictures = [&](PictureUse use) {
        return [&, use](const PlannedFile& file) {
            return openPictureWriter(file.path, use,
                                     {file.frames.size(), batch.inputs->frameRate(), observer.onWarning});
        };
    };
    OutputSeries pixels(std::move(files.pixels), pictures(PictureUse::Measured));
    const auto drawings = [&](SvgGround ground) {
        return [&, ground](const PlannedFile& file) { return openSvgWriter(file.path, ground, batch.appearance); };
    };
    const bool isDrawn = isSvg(outputs.annotated);
    OutputSeries annotated(std::move(files.annotated),
                           isDrawn ? OutputSeries::Open(drawings(SvgGround::Picture)) : pictures(PictureUse::Shown));
    OutputSeries overlay(std::move(files.overlay), drawings(SvgGround::Clear));
    OutputSeries results(std::move(files.results), [&](const PlannedFile& file) {
        provenance.pipelineJson = formatPipeline(batch.pipeline, file.path);
        return openResultsWriter(file.path, provenance);
    });
    OutputSeries appearances(std::move(files.appearances),
                             [](const PlannedFile& file) { return openAppearancesWriter(file.path); });
    const auto trace = outputs.trace.empty() ? nullptr : std::make_unique<TraceWriter>(outputs.trace);

    Job job{.source = batch.inputs,
            .frames = batch.frames,
            .pipeline = batch.pipeline,
            .wantsPixels = !outputs.pixels.empty() || !outputs.annotated.empty() || !outputs.overlay.empty(),
            .stop = std::move(stop),
            .onEstimate = observer.onEstimate,
            .onHeadway = observer.onHeadway,
            .onSkipped = observer.onSkipped,
            .onBuildLog = observer.onBuildLog};
    job.onFrame = [&](const FrameResult& result) {
        pixels.write(result);
        results.write(result);
        appearances.write(result);
        overlay.write(result);
        if (!result.warning.empty() && observer.onWarning)
            observer.onWarning(result.warning);
        if (isDrawn)
            annotated.write(result);
        else if (!outputs.annotated.empty())
            annotated.write(
                {.frame = result.frame, .picture = annotate(result, batch.appearance), .mapping = result.mapping});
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

    for (OutputSeries* series : {&pixels, &annotated, &results, &appearances, &overlay})
        series->close();
    if (trace)
        trace->commit();
    for (OutputSeries* series : {&pixels, &annotated, &results, &appearances, &overlay})
        series->commit();
    return true;
}

} // namespace ocellus
