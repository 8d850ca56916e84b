#pragma once

#include "engine/core/image.h"

#include <optional>

namespace ocellus::reference {

/// A limit that is left out is automatic.
Image canny(const Image& input, std::optional<double> low, std::optional<double> high);

} // namespace ocellus::reference
