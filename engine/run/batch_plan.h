#pragma once

#include "engine/io/output_series.h"
#include "engine/run/batch.h"

namespace ocellus {

struct PlannedFiles {
    std::vector<PlannedFile> pixels, annotated, results, appearances, overlay, summary, tracks, rois, report;

    std::vector<PlannedFile> all() const;
};

/// The files that are read or written beside those of the frames.
struct OtherFiles {
    std::vector<std::string> read, written;
};

/// Throws if a name does not suit its file or the pipeline, or is that of another file.
PlannedFiles planOutputs(const Outputs& outputs, const Pipeline& pipeline, FrameRange frames,
                         const SourceOfFrame& sourceOf, const OtherFiles& others);

/// Throws for what is wrong with the batch, before any frame is read.
PlannedFiles planAndCheck(const Batch& batch);

bool isSvg(const std::string& path);

} // namespace ocellus
