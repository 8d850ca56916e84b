#include "engine/platform/file_version.h"

#include "engine/base/text.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <set>

namespace ocellus::platform {
namespace {

std::string inodeVersionOf(const std::string& path)
{
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode))
        return {};
    return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

} // namespace

std::string fileVersionOf(const std::string& path)
{
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::is_directory(path, error))
        return inodeVersionOf(path);

    std::set<std::string> files;
    for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (const std::string name = entry->path().filename(); !name.starts_with('.') || name == ".zattrs")
            files.insert(name + '/' + inodeVersionOf(entry->path()));
    }
    return digestOf(fmt::format("{}", fmt::join(files, "/")));
}

} // namespace ocellus::platform
