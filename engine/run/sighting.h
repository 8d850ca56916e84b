#pragma once

#include "engine/run/errand.h"
#include "engine/run/look.h"

namespace ocellus {

/// Answers a look, one slab of the volume at a time. The look must outlive the routine.
Routine takeSight(Errand& errand, const Look& look);

} // namespace ocellus
