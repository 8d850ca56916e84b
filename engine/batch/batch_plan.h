#pragma once

#include "engine/batch/batch.h"
#include "engine/io/output_series.h"

namespace ocellus::batch {

/// The files that a batch will write, by kind of output, with name patterns expanded.
struct PlannedFiles {
    std::vector<io::PlannedFile> pixels, annotated, results, appearances, overlay, summary, tracks, rois, report;
    std::vector<io::PlannedFile> labels, trajectories, msd, crossings, regionStatistics;

    std::vector<io::PlannedFile> all() const;
};

/// Further files that are read or written, which the outputs must not collide with.
struct OtherFiles {
    std::vector<std::string> read, written;
};

/// Expands the output names. Throws if one has the wrong extension, needs a missing step or collides with another file.
PlannedFiles planOutputs(const Outputs& outputs, const Pipeline& pipeline, FrameRange frames,
                         const io::SourceOfFrame& sourceOf, const OtherFiles& others);

/// The frames that come out of the batch. They are fewer than those read if it stitches or projects.
FrameRange outputFramesOf(const Batch& batch);

/// Plans the outputs and validates the batch, without reading any frame.
PlannedFiles planAndCheck(const Batch& batch);

bool isSvg(const std::string& path);

} // namespace ocellus::batch
