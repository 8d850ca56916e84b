#pragma once

#include "app/options/shared_options.h"

namespace ocellus::app {

/// Adds the hidden flag --man-page, which prints a man page for the program's commands and options.
void declareManPage(CLI::App& program, std::string otherProgram);

} // namespace ocellus::app
