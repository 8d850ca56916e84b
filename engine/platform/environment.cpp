#include "engine/platform/environment.h"

#include <unistd.h>

#include <cstdlib>

namespace ocellus::platform {

std::optional<std::string> environmentVariable(const std::string& name)
{
    const char* value = std::getenv(name.c_str());
    return value ? std::optional<std::string>(value) : std::nullopt;
}

std::map<std::string, std::string> environmentVariables()
{
    std::map<std::string, std::string> all;
    for (char** entry = environ; *entry; ++entry) {
        const std::string_view variable = *entry;
        all.emplace(variable.substr(0, variable.find('=')), variable.substr(variable.find('=') + 1));
    }
    return all;
}

} // namespace ocellus::platform
