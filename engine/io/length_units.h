#pragma once

#include <optional>
#include <string_view>

namespace ocellus {

/// For a unit as files spell it, such as "nm", "micron" or "µm". None for any other, such as "pixel".
std::optional<double> micrometresIn(std::string_view unit);

} // namespace ocellus
