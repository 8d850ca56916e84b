#pragma once

#include "app/options/shared_options.h"

#include <stop_token>

namespace ocellus::cli {

/// Adds the subcommands run, merge and submit, which share options.
void addBatchCommands(CLI::App& program, const std::stop_token& stop);

} // namespace ocellus::cli
