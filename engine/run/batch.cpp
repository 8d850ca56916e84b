#include "engine/run/batch.h"

#include "engine/annotate/annotate.h"
#include "engine/document/pipeline_file.h"
#include "engine/io/appearances_writer.h"
#include "engine/io/output_series.h"
#include "engine/io/picture_writer.h"
#include "engine/io/results_writer.h"
#include "engine/io/trace_writer.h"
#include "engine/run/executor.h"
#include "engine/run/setting_files.h"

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

struct PlannedFiles {
    std::vector<PlannedFile> pixels, annotated, results, appearances;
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
    const auto plan = [&](const std::string& pattern, std::optional<PictureUse> use) {
        std::vector<PlannedFile> files =
            pattern.empty() ? std::vector<PlannedFile>{} : planFiles(pattern, *batch.inputs, made);
        for (const PlannedFile& file : files) {
            claims.claim(file.path);
            if (use)
                pictureFormatOf(file.path, *use, file.frames.size());
            else
                resultsFormatOf(file.path);
        }
        return files;
    };
    const Outputs& outputs = batch.outputs;
    PlannedFiles files{plan(outputs.pixels, PictureUse::Measured), plan(outputs.annotated, PictureUse::Shown),
                       plan(outputs.results, {}), plan(outputs.appearances, {})};
    if (!outputs.appearances.empty() && !findsObjects(batch.pipeline))
        throw Error(Fault::Usage, "Appearances are those of an object, so the pipeline needs a match step.");
    if (!outputs.trace.empty())
        claims.claim(outputs.trace);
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

bool runBatch(Executor& executor, const Batch& batch, const BatchObserver& observer, std::stop_token stop)
{
    PlannedFiles files = planAndCheck(batch);
    const Outputs& outputs = batch.outputs;
    const auto pictures = [&](PictureUse use) {
        return [&, use](const PlannedFile& file) {
            return openPictureWriter(file.path, use,
                                     {file.frames.size(), batch.inputs->frameRate(), observer.onWarning});
        };
    };
    OutputSeries pixels(std::move(files.pixels), pictures(PictureUse::Measured));
    OutputSeries annotated(std::move(files.annotated), pictures(PictureUse::Shown));
    OutputSeries results(std::move(files.results), [&](const PlannedFile& file) {
        return openResultsWriter(file.path, {executor.device().name, formatPipeline(batch.pipeline, file.path),
                                             csvColumnsOf(batch.pipeline)});
    });
    OutputSeries appearances(std::move(files.appearances),
                             [](const PlannedFile& file) { return openAppearancesWriter(file.path); });
    const auto trace =
        outputs.trace.empty() ? nullptr : std::make_unique<TraceWriter>(outputs.trace, executor.device().name);

    Job job{.source = batch.inputs,
            .frames = batch.frames,
            .pipeline = batch.pipeline,
            .wantsPixels = !outputs.pixels.empty() || !outputs.annotated.empty(),
            .stop = std::move(stop),
            .onEstimate = observer.onEstimate,
            .onHeadway = observer.onHeadway,
            .onSkipped = observer.onSkipped};
    job.onFrame = [&](const FrameResult& result) {
        pixels.write(result);
        results.write(result);
        appearances.write(result);
        if (!result.warning.empty() && observer.onWarning)
            observer.onWarning(result.warning);
        if (!outputs.annotated.empty())
            annotated.write({.frame = result.frame, .picture = annotate(result), .mapping = result.mapping});
        if (observer.onFrame)
            observer.onFrame(result);
    };
    if (trace || observer.onSpans) {
        job.onSpans = [&](std::span<const Span> spans) {
            if (trace)
                trace->write(spans);
            if (observer.onSpans)
                observer.onSpans(spans);
        };
    }
    if (!executor.run(std::move(job)))
        return false;

    for (OutputSeries* series : {&pixels, &annotated, &results, &appearances})
        series->close();
    if (trace)
        trace->commit();
    for (OutputSeries* series : {&pixels, &annotated, &results, &appearances})
        series->commit();
    return true;
}

} // namespace ocellus
