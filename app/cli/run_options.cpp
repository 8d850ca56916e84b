#include "app/cli/run_options.h"

#include "engine/base/text.h"
#include "engine/document/workspace_file.h"
#include "engine/io/image_writer.h"
#include "engine/ops/operation.h"

#include <charconv>

namespace ocellus::cli {
namespace {

/// Parses "A:B", where either may be omitted. As in Python, a B past the end stops at the end.
FrameRange parseFrames(std::string_view text, int count)
{
    const std::vector<std::string_view> parts = split(text.empty() ? ":" : text, ':');
    const auto numberOf = [&](std::string_view part, int defaultValue) {
        int number = defaultValue;
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
        if (parts.size() != 2 || (!part.empty() && (error != std::errc{} || end != part.data() + part.size())))
            throw Error(ErrorKind::Usage, "--frames must be A:B, counting from 0 and excluding B, not \"{}\"", text);
        return number;
    };
    return {numberOf(parts.front(), 0), std::min(numberOf(parts.back(), count), count)};
}

void checkSavedWorkspace(const std::string& path)
{
    if (extensionOf(path) != workspaceExtension)
        throw Error(ErrorKind::Usage, "\"{}\" must end in {}", path, workspaceExtension);

    const StagedFile canBeWritten(path);
}

} // namespace

Document RunOptions::document() const
{
    if (!workspace.empty() && (!steps.empty() || !pipelineFile.empty()))
        throw Error(ErrorKind::Usage,
                    "A --workspace has its own steps, so it cannot be combined with --step or --pipeline");
    Document document = workspace.empty() ? Document{.pipeline = pipeline()} : loadWorkspace(catalogue(), workspace);
    if (takesStepsFromFile())
        checkKernelsMayRun(document.pipeline, allowedKernels);
    if (!inputs.empty()) {
        document.sources.clear();
        document.viewState = {};
        for (const std::string& path : inputs)
            document.sources.push_back({path});
    }
    for (Input& source : document.sources) {
        if (planes != PlaneSelection{})
            source.planes = planes;
    }
    document.measurementSettings = withOverrides(document.measurementSettings);
    document.appearance.hasScaleBar |= hasScaleBar;
    document.appearance.hasTimeStamp |= hasTimeStamp;
    if (document.sources.empty())
        throw Error(ErrorKind::Usage, "run needs an image, a video or a folder. Inputs go before the first --step.");
    return document;
}

Batch RunOptions::batchOf(const Document& document) const
{
    Batch batch{.inputs = std::make_shared<Inputs>(document.sources,
                                                   keepsGoing ? OpenErrorPolicy::Defer : OpenErrorPolicy::Throw),
                .pipeline = document.pipeline,
                .outputs = outputs,
                .appearance = document.appearance,
                .measurementSettings = document.measurementSettings,
                .csvStyle = csvStyleNamed(csvStyle)};
    for (const std::string& path : {pipelineFile, workspace}) {
        if (!path.empty())
            batch.otherInputs.push_back(path);
    }
    if (!savedWorkspace.empty()) {
        checkSavedWorkspace(savedWorkspace);
        batch.otherOutputs.push_back(savedWorkspace);
    }
    if (!difference.empty()) {
        imageFormatOf(difference, ImagePurpose::Analysis, 1);
        batch.otherOutputs.push_back(difference);
    }
    batch.frames = parseFrames(frames, batch.inputs->frameCount());
    return batch;
}

CsvStyle csvStyleNamed(std::string_view name)
{
    return parseEnum<CsvStyle>(csvStyleNames, "--csv-style", name);
}

void checkNoneSkipped(int skipped, int frames)
{
    if (skipped > 0)
        throw Error(ErrorKind::File, "{} of {} frames could not be read, and were skipped", skipped, frames);
}

} // namespace ocellus::cli
