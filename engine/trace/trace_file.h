#pragma once

#include "engine/trace/span_batch.h"

namespace ocellus {

/// Whether the start of this JSON file is that of a trace.
bool isTraceFile(const std::string& path);

/// A trace that Ocellus wrote, in the order of its batches' starts. Events of other kinds are passed over.
std::vector<SharedSpanBatch> loadTrace(const std::string& path);

void saveTrace(std::span<const SharedSpanBatch> batches, const std::string& path);

} // namespace ocellus
