#pragma once

#include <cstdio>
#include <map>
#include <optional>
#include <string>

namespace ocellus::platform {

// What the process can learn about itself and its machine.

/// Call it first in main(). Windows needs it for long paths and for UTF-8 on the console.
void setUpProcess();

std::optional<std::string> environmentVariable(const std::string& name);
std::map<std::string, std::string> environmentVariables();

/// Safe while other threads read the environment. Child processes inherit the value.
void setEnvironmentVariable(const std::string& name, const std::string& value);

std::string hostName();

/// A token that changes when the machine restarts, or a driver or a system library is installed.
std::string systemStamp();

/// The running executable.
std::string programPath();

bool isTerminal(std::FILE* stream);

/// Whether a window can be opened.
bool hasDisplay();

} // namespace ocellus::platform
