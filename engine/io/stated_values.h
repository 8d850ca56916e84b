#pragma once

#include "engine/data/series.h"

#include <string_view>

// Values in instruments' metadata, which may be absent, zero or nonsense.

namespace ocellus::io {

/// None unless the number is finite and above 0.
std::optional<double> ifPositive(double number);

/// Rounds to 12 digits, so that a decimal number stays short when its unit is changed.
double withoutRoundingError(double number);

/// 0xRRGGBB from "RRGGBB" or "AARRGGBB", with or without a "#".
std::optional<std::uint32_t> parseHexColour(std::string_view text);

/// The red (0), green (1) or blue (2) part of a colour channel, as a channel of its own.
Channel componentOf(const Channel& colour, int component);

/// A path that a file names, joined to `folder`. Throws if it would lead out of the folder.
std::string pathWithin(const std::string& folder, std::string_view stated);

} // namespace ocellus::io
