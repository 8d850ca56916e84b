#pragma once

#include "engine/data/image.h"

namespace ocellus::ops::reference {

/// The level that `threshold` chooses when none is given. Pixels `lag` apart are compared to tell noise from objects.
float otsuLevelOf(const Image& input, bool keepsBright, int lag);

} // namespace ocellus::ops::reference
