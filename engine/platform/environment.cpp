#include "engine/platform/environment.h"

#include "engine/platform/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <list>
#include <vector>

namespace ocellus::platform {
namespace {

std::string firstLineOf(const char* path)
{
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

} // namespace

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

// setenv() may free `environ` while another thread reads it, so this leaves the old array intact. The new one is never
// freed, since libraries still read it after static objects are destroyed.
void setEnvironmentVariable(const std::string& name, const std::string& value)
{
    static auto& texts = *new std::list<std::string>;
    static auto& lists = *new std::list<std::vector<char*>>;
    std::vector<char*>& list = lists.emplace_back(1, texts.emplace_back(name + "=" + value).data());
    for (char** entry = environ; *entry; ++entry) {
        if (!std::string_view(*entry).starts_with(name + "="))
            list.push_back(*entry);
    }
    list.push_back(nullptr);
    environ = list.data();
}

std::string hostName()
{
    return firstLineOf("/proc/sys/kernel/hostname");
}

std::string systemStamp()
{
    return firstLineOf("/proc/sys/kernel/random/boot_id") + fileStampOf("/etc/ld.so.cache");
}

std::string homeFolder()
{
    return environmentVariable("HOME").value_or("");
}

std::string programPath()
{
    return std::filesystem::read_symlink("/proc/self/exe");
}

bool isTerminal(std::FILE* stream)
{
    return ::isatty(::fileno(stream)) == 1;
}

} // namespace ocellus::platform
