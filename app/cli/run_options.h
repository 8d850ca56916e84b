#pragma once

#include "app/cli/camera_options.h"
#include "app/options/shared_options.h"
#include "engine/batch/batch.h"
#include "engine/document/document.h"

namespace ocellus::cli {

/// The options of `run`, which `submit` also takes after "--".
struct RunOptions : app::SharedOptions {
    batch::Outputs outputs;
    std::string workspace;      ///< The file to load
    std::string savedWorkspace; ///< The file to write
    bool requiresGpu = false;
    std::string frames;      ///< "A:B", or empty for all
    std::string shard;       ///< "I/N", or empty
    std::string partsFolder; ///< Where finished shards keep their results, for resuming
    bool resumes = false;
    bool keepsGoing = false;
    bool verifies = false;  ///< First check each step against its CPU reference
    std::string difference; ///< Where that check saves an image of the errors
    std::string csvStyle = "plain";
    bool hasScaleBar = false, hasTimeStamp = false;
    bool quiet = false;
    bool prints = false; ///< The detections, even if there are outputs
    CameraOptions camera;

    bool takesStepsFromFile() const { return !workspace.empty() || !pipelineFile.empty(); }

    // These functions throw an Error that names what is wrong.

    /// Inputs given together with a workspace replace its sources. A kernel from a workspace or pipeline file must have
    /// been accepted by the user, or allowed by a flag.
    document::Document document() const;

    /// Null unless the document's source is a camera.
    std::unique_ptr<batch::LiveBatch> openCamera(const document::Document& document) const;

    /// The batch for all of `frames`, ignoring `shard`, with its inputs open. `live` may be null.
    batch::Batch batchOf(const document::Document& document, const batch::LiveBatch* live = nullptr) const;
};

io::CsvStyle csvStyleNamed(std::string_view name);

/// Throws if frames were skipped: --keep-going writes the outputs, but the exit code must still report a failure.
void checkNoneSkipped(int skipped, int frames);

} // namespace ocellus::cli
