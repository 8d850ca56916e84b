#pragma once

#include "app/options/shared_options.h"

#include <stop_token>

namespace ocellus::cli {

/// run, merge and submit, which share their options.
void addBatchCommands(CLI::App& program, const std::stop_token& stop);

} // namespace ocellus::cli
