#include "app/cli/run_options.h"

#include "engine/base/text.h"
#include "engine/data/camera_input.h"
#include "engine/document/workspace_file.h"
#include "engine/io/image_writer.h"
#include "engine/ops/operation.h"
#include "ui/preferences/preferences.h"
#include "ui/render/batch_renderer.h"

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
    if (platform::extensionOf(path) != document::workspaceExtension)
        throw Error(ErrorKind::Usage, "\"{}\" must end in {}", path, document::workspaceExtension);

    const platform::StagedFile canBeWritten(path);
}

} // namespace

document::Document RunOptions::document() const
{
    if (!workspace.empty() && (!steps.empty() || !pipelineFile.empty()))
        throw Error(ErrorKind::Usage,
                    "A --workspace has its own steps, so it cannot be combined with --step or --pipeline");
    document::Document document = workspace.empty() ? document::Document{.pipeline = pipeline()}
                                                    : document::loadWorkspace(ops::catalogue(), workspace);
    if (takesStepsFromFile()) {
        sandbox::KernelAllowlist allowlist = allowedKernels;
        std::ranges::copy(preferences::acceptedKernels(), std::back_inserter(allowlist.checksums));
        sandbox::checkKernelsMayRun(document.pipeline, allowlist);
    }
    if (const std::vector<std::string> paths = workspace.empty() ? inputPaths() : inputs; !paths.empty()) {
        document.sources.clear();
        document.viewState = {};
        for (const std::string& path : paths)
            document.sources.push_back({path});
    }
    for (Input& source : document.sources) {
        if (planes != PlaneSelection{})
            source.planes = planes;
    }
    document.measurementSettings = withOverrides(document.measurementSettings, document.sources);
    document.appearance.hasScaleBar |= hasScaleBar;
    document.appearance.hasTimeStamp |= hasTimeStamp;
    if (document.sources.empty())
        throw Error(ErrorKind::Usage, "run needs an image, a video or a folder. Inputs go before the first --step.");
    return document;
}

std::unique_ptr<batch::LiveBatch> RunOptions::openCamera(const document::Document& document) const
{
    if (std::ranges::none_of(document.sources, [](const Input& source) { return cameraIdOf(source.path).has_value(); }))
        return nullptr;
    if (document.sources.size() > 1)
        throw Error(ErrorKind::Usage, "A camera must be the only input of a run.");
    for (const auto& [isGiven, option] :
         {std::pair(!shard.empty(), "--shard"), std::pair(resumes, "--resume"), std::pair(verifies, "--verify")}) {
        if (isGiven)
            throw Error(ErrorKind::Usage, "{} cannot be used with a camera. Record first, with --record.", option);
    }
    if (planes != PlaneSelection{})
        throw Error(ErrorKind::Usage, "A camera has no planes to choose. For a colour, use the channel step.");
    return std::make_unique<batch::LiveBatch>(document.sources.front().path, camera.parse(frameRate));
}

batch::Batch RunOptions::batchOf(const document::Document& document, const batch::LiveBatch* live) const
{
    if (!live)
        camera.checkUnused();
    const io::OpenErrorPolicy onOpenError = keepsGoing ? io::OpenErrorPolicy::Defer : io::OpenErrorPolicy::Throw;
    batch::Batch batch{.inputs = live ? live->inputs() : std::make_shared<io::Inputs>(document.sources, onOpenError),
                       .pipeline = document.pipeline,
                       .outputs = outputs,
                       .appearance = document.appearance,
                       .measurementSettings = document.measurementSettings,
                       .csvStyle = csvStyleNamed(csvStyle),
                       .renderer = render::batchRenderer};
    for (const std::string& path : {pipelineFile, workspace}) {
        if (!path.empty())
            batch.otherInputs.push_back(path);
    }
    if (!savedWorkspace.empty()) {
        checkSavedWorkspace(savedWorkspace);
        batch.otherOutputs.push_back(savedWorkspace);
    }
    if (!difference.empty()) {
        io::imageFormatOf(difference, io::ImagePurpose::Analysis, 1);
        batch.otherOutputs.push_back(difference);
    }
    batch.frames = parseFrames(frames, batch.inputs->frameCount());
    return batch;
}

io::CsvStyle csvStyleNamed(std::string_view name)
{
    return parseEnum<io::CsvStyle>(io::csvStyleNames, "--csv-style", name);
}

void checkNoneSkipped(int skipped, int frames)
{
    if (skipped > 0)
        throw Error(ErrorKind::File, "{} of {} frames could not be read, and were skipped", skipped, frames);
}

} // namespace ocellus::cli
