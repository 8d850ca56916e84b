#pragma once

#include "engine/data/image.h"

namespace ocellus::ops::reference {

/// The level that `threshold` chooses when none is given. Pixels `lag` apart are compared to tell noise from objects.
float otsuLevelOf(const Image& input, bool keepsBright, int lag);

/// Likewise, by Li's minimum cross entropy and by the triangle method.
float liLevelOf(const Image& input, bool keepsBright);
float triangleLevelOf(const Image& input, bool keepsBright);

} // namespace ocellus::ops::reference
