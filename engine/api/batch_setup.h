#pragma once

#include "engine/batch/batch.h"

#include <ocellus/options.h>

namespace ocellus::api {

/// Opens the source, and returns the checked batch that `ocellus-cli run` would make of the same arguments.
batch::Batch batchOf(const Source& source, const Pipeline& pipeline, const Options& options);

} // namespace ocellus::api
