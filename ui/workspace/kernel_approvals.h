#pragma once

#include "engine/core/pipeline.h"

// The kernels that the person has written or let run, by their content, so that they are asked only once.

namespace ocellus {

/// Of the text with its includes, the step's defines, and whether it is to run with no guards.
bool isApproved(const Step& step, const KernelText& text);
void approve(const Step& step, const KernelText& text);

} // namespace ocellus
