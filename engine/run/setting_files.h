#pragma once

#include "engine/core/pipeline.h"

namespace ocellus {

/// Weights from a text or .npy file. Errors name the file.
Matrix readWeights(const std::string& path);

/// The pipeline with each file that an enabled step names replaced by its content.
Pipeline withFilesRead(Pipeline pipeline);

/// The files that the steps name.
std::vector<std::string> filesNamedBy(const Pipeline& pipeline);

} // namespace ocellus
