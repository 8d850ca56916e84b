#pragma once

#include "engine/ops/rims/round_object.h"

namespace ocellus::ops {

/// In an emulsion, the dark rims of neighbours merge, and a droplet may show only its core. It gets an outer rim in the
/// proportion of its neighbours, if two of them have a like core and it would then touch both. The objects must be
/// sorted by y.
void inferHiddenOuterRims(std::span<RoundObject> objects);

} // namespace ocellus::ops
