#include "engine/platform/file_system.h"

#include "engine/base/paths.h"
#include "engine/platform/linux/system_call.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

namespace ocellus::platform {

void createFolder(const std::string& path, FolderAccess access)
{
    checked(::mkdir(path.c_str(), access == FolderAccess::OnlyThisUser ? S_IRWXU : ACCESSPERMS));
}

// One call for the file system costs less than one for each of many small files.
void syncFolder(const std::string& path)
{
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
    checked(folder ? ::syncfs(::dirfd(folder.get())) : -1);
}

void renameOver(const std::string& from, const std::string& to)
{
    checked(std::rename(from.c_str(), to.c_str()));
}

// A rename needs only the right to write the folder.
void checkReplaceable(const std::string& /*path*/) {}

void copyPermissions(const std::string& from, const std::string& to)
{
    if (struct stat status{}; ::stat(from.c_str(), &status) == 0)
        ::chmod(to.c_str(), (status.st_mode & ALLPERMS) | S_IWUSR);
}

std::string realPath(const std::string& path)
{
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(absolutePath(path), error);
    return error ? normalAbsolutePath(path) : resolved.string();
}

std::optional<std::chrono::microseconds> modificationTimeOf(const std::string& path)
{
    std::error_code absent;
    const std::filesystem::file_time_type time = std::filesystem::last_write_time(path, absent);
    return absent ? std::nullopt
                  : std::optional(std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()));
}

std::string changeTokenOf(const std::string& path)
{
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode))
        return {};
    return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

} // namespace ocellus::platform
