#include "engine/platform/file_version.h"

#include "engine/base/text.h"
#include "engine/platform/file_system.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

namespace ocellus::platform {

std::string fileVersionOf(const std::string& path)
{
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::is_directory(path, error))
        return changeTokenOf(path);

    std::set<std::string> files;
    for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (const std::string name = entry->path().filename().string(); !name.starts_with('.') || name == ".zattrs")
            files.insert(name + '/' + changeTokenOf(entry->path().string()));
    }
    return digestOf(fmt::format("{}", fmt::join(files, "/")));
}

} // namespace ocellus::platform
