#pragma once

#include "engine/data/image.h"

#include <optional>

namespace ocellus::ops::reference {

/// CPU reference of Canny. An omitted threshold is chosen automatically.
Image canny(const Image& input, std::optional<double> low, std::optional<double> high);

} // namespace ocellus::ops::reference
