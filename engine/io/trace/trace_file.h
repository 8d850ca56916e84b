#pragma once

#include "engine/io/trace/span_batch.h"

namespace ocellus::io {

/// Whether this JSON file starts like a trace.
bool isTraceFile(const std::string& path);

/// Loads a trace that Ocellus wrote, with the batches sorted by start time. Events that are not Ocellus's are ignored.
std::vector<SharedSpanBatch> loadTrace(const std::string& path);

/// Writes Chrome's JSON trace format.
void saveTrace(std::span<const SharedSpanBatch> batches, const std::string& path);

} // namespace ocellus::io
