#include "engine/platform/file_handle.h"

#include "engine/platform/linux/system_call.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocellus::platform {
namespace {

int openRegularFile(const std::string& path)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int descriptor = checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (struct stat status{}; ::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(descriptor);
        throw FileError({}, "it is not a regular file");
    }
    return descriptor;
}

int createFile(const std::string& path, bool isScratch)
{
    const mode_t permissions = isScratch ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    const int descriptor = checked(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
    if (isScratch)
        ::unlink(path.c_str());
    return descriptor;
}

} // namespace

FileHandle::FileHandle(const std::string& path, Mode mode)
    : native_(mode == Mode::Read ? openRegularFile(path) : createFile(path, mode == Mode::CreateScratch))
{
}

FileHandle::~FileHandle()
{
    ::close(static_cast<int>(native_));
}

std::uint64_t FileHandle::size() const
{
    struct stat status {};
    checked(::fstat(static_cast<int>(native_), &status));
    return status.st_size;
}

void FileHandle::sync() const
{
    checked(::fsync(static_cast<int>(native_)));
}

std::size_t FileHandle::readSome(std::uint64_t offset, std::span<std::byte> into) const
{
    return checked(::pread(static_cast<int>(native_), into.data(), into.size(), static_cast<off_t>(offset)));
}

std::size_t FileHandle::writeSome(std::uint64_t offset, std::span<const std::byte> bytes) const
{
    return checked(::pwrite(static_cast<int>(native_), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
}

} // namespace ocellus::platform
