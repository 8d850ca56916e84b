#include "engine/platform/environment.h"

#include "engine/base/paths.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"

#include <unistd.h>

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

void setUpProcess() {}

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

std::string defaultFolder(UserFolder folder)
{
    std::string home = environmentVariable("HOME").value_or("");
    switch (folder) {
    case UserFolder::Cache:
        return joinPath(home, ".cache");
    case UserFolder::Data:
        return joinPath(home, ".local/share");
    case UserFolder::Preferences:
        return joinPath(home, ".config");
    case UserFolder::Home:
        break;
    }
    return home;
}

std::string programPath()
{
    return std::filesystem::read_symlink("/proc/self/exe");
}

bool isTerminal(std::FILE* stream)
{
    return ::isatty(::fileno(stream)) == 1;
}

bool hasDisplay()
{
    return !environmentVariable("DISPLAY").value_or("").empty() ||
           !environmentVariable("WAYLAND_DISPLAY").value_or("").empty();
}

} // namespace ocellus::platform
