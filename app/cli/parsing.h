#pragma once

#include "engine/base/error.h"

#include <CLI/CLI.hpp>

namespace ocellus::cli {

/// Converts a CLI11 parse error to an Error. For an unknown command or option, it suggests the closest name.
Error usageErrorFor(const CLI::App& program, const CLI::ParseError& error);

} // namespace ocellus::cli
