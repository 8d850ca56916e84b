#include "engine/run/batch.h"

#include "engine/annotate/annotate.h"
#include "engine/document/pipeline_file.h"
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

/// `checkFile(path, frames)` is called for each file that the pattern makes.
template <typename CheckFile>
void checkSeries(const Batch& batch, const std::string& pattern, NameClaims& claims, CheckFile checkFile)
{
    if (pattern.empty())
        return;
    for (const PlannedFile& file : planFiles(pattern, *batch.inputs, batch.frames)) {
        claims.claim(file.path);
        checkFile(file.path, file.frames.size());
    }
}

} // namespace

void checkBatch(const Batch& batch)
{
    const int count = batch.inputs->frameCount();
    if (batch.frames.begin < 0 || batch.frames.size() <= 0 || batch.frames.end > count)
        throw Error(Fault::Usage, "--frames must lie within 0:{}, and hold at least one frame", count);

    NameClaims claims(batch);
    checkSeries(batch, batch.outputs.pixels, claims,
                [](const std::string& path, int frames) { pictureFormatOf(path, PictureUse::Measured, frames); });
    checkSeries(batch, batch.outputs.annotated, claims,
                [](const std::string& path, int frames) { pictureFormatOf(path, PictureUse::Shown, frames); });
    checkSeries(batch, batch.outputs.results, claims, [](const std::string& path, int) { resultsFormatOf(path); });
    if (!batch.outputs.trace.empty())
        claims.claim(batch.outputs.trace);
}

bool runBatch(Executor& executor, const Batch& batch, const BatchObserver& observer, std::stop_token stop)
{
    checkBatch(batch);
    const Outputs& outputs = batch.outputs;
    const auto seriesOf = [&](const std::string& pattern, OutputSeries::Open open) {
        return OutputSeries(pattern.empty() ? std::vector<PlannedFile>{}
                                            : planFiles(pattern, *batch.inputs, batch.frames),
                            std::move(open));
    };
    const auto pictures = [&](PictureUse use) {
        return [&, use](const PlannedFile& file) {
            return openPictureWriter(file.path, use,
                                     {file.frames.size(), batch.inputs->frameRate(), observer.onWarning});
        };
    };
    OutputSeries pixels = seriesOf(outputs.pixels, pictures(PictureUse::Measured));
    OutputSeries annotated = seriesOf(outputs.annotated, pictures(PictureUse::Shown));
    OutputSeries results = seriesOf(outputs.results, [&](const PlannedFile& file) {
        return openResultsWriter(file.path, {executor.device().name, formatPipeline(batch.pipeline, file.path)});
    });
    const auto trace =
        outputs.trace.empty() ? nullptr : std::make_unique<TraceWriter>(outputs.trace, executor.device().name);

    Job job{.source = batch.inputs,
            .frames = batch.frames,
            .pipeline = batch.pipeline,
            .wantsPixels = !outputs.pixels.empty() || !outputs.annotated.empty(),
            .stop = std::move(stop),
            .onSkipped = observer.onSkipped};
    job.onFrame = [&](const FrameResult& result) {
        pixels.write(result);
        results.write(result);
        if (!outputs.annotated.empty())
            annotated.write({.frame = result.frame, .picture = annotate(result)});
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

    for (OutputSeries* series : {&pixels, &annotated, &results})
        series->close();
    if (trace)
        trace->commit();
    for (OutputSeries* series : {&pixels, &annotated, &results})
        series->commit();
    return true;
}

} // namespace ocellus
