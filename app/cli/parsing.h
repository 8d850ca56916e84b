#pragma once

#include "engine/core/error.h"

#include <CLI/CLI.hpp>

namespace ocellus::cli {

/// With the nearest name, where CLI11 would only say that a word was not expected.
Error usageErrorFor(const CLI::App& program, const CLI::ParseError& error);

} // namespace ocellus::cli
