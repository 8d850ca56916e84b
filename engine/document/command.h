#pragma once

#include "engine/core/input.h"
#include "engine/core/pipeline.h"

namespace ocellus {

/// The `ocellus-cli run` line, for a POSIX shell, that makes the same findings of this input; or the same pixels, if
/// the pipeline has no detector. Every setting that differs from its default is given.
std::string commandFor(const Input& input, const Pipeline& pipeline);

} // namespace ocellus
