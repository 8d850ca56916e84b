#pragma once

#include "engine/io/output_series.h"
#include "engine/run/batch.h"

namespace ocellus {

struct PlannedFiles {
    std::vector<PlannedFile> pixels, annotated, results, appearances, overlay, summary, tracks, rois, report;
};

/// Throws for what is wrong with the batch, before any frame is read.
PlannedFiles planAndCheck(const Batch& batch);

bool isSvg(const std::string& path);

} // namespace ocellus
