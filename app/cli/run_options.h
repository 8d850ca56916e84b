#pragma once

#include "app/options/shared_options.h"
#include "engine/batch/batch.h"
#include "engine/document/document.h"

namespace ocellus::cli {

/// The options of `run`, which `submit` also takes after "--".
struct RunOptions : app::SharedOptions {
    batch::Outputs outputs;
    std::string workspace, savedWorkspace;
    bool requiresGpu = false;
    std::string frames;
    std::string shard, partsFolder;
    bool resumes = false;
    bool keepsGoing = false;
    bool verifies = false;
    std::string difference;
    std::string csvStyle = "plain";
    bool hasScaleBar = false, hasTimeStamp = false;
    bool quiet = false;

    bool takesStepsFromFile() const { return !workspace.empty() || !pipelineFile.empty(); }

    // These throw an Error that names what is wrong.

    /// Inputs given together with a workspace replace its sources. A kernel from a workspace or pipeline file must have
    /// been accepted by the user, or allowed by a flag.
    document::Document document() const;

    /// The batch for all frames, ignoring --shard, with its inputs open.
    batch::Batch batchOf(const document::Document& document) const;
};

io::CsvStyle csvStyleNamed(std::string_view name);

/// Throws if frames were skipped: --keep-going writes the outputs, but the exit code must still report a failure.
void checkNoneSkipped(int skipped, int frames);

} // namespace ocellus::cli
