#pragma once

#include "app/options/shared_options.h"
#include "engine/document/document.h"
#include "engine/run/batch.h"

namespace ocellus::cli {

/// What `run` takes, and `submit` after its "--".
struct RunOptions : SharedOptions {
    Outputs outputs;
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

    /// Inputs that are given beside a workspace take the place of its sources. A kernel that comes with a file must
    /// have been accepted or allowed.
    Document document() const;

    /// The whole run, with its inputs open, whatever shard is asked for.
    Batch batchOf(const Document& document) const;
};

CsvStyle csvStyleNamed(std::string_view name);

/// With --keep-going the outputs are written, but the exit code must still tell of what is not in them.
void checkNoneSkipped(int skipped, int frames);

} // namespace ocellus::cli
