#include "engine/platform/new_file.h"

#include "engine/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace ocellus::platform {

NewFile::NewFile(std::string path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE))
{
    if (descriptor_ < 0 && errno == EEXIST)
        throw Error(ErrorKind::File, "it exists already. Choose another name.");
    if (descriptor_ < 0)
        throw Error(ErrorKind::File, "{}", errno == ENOENT ? "its folder does not exist" : errnoMessage());
}

NewFile::~NewFile()
{
    if (struct stat status{}; ::fstat(descriptor_, &status) == 0 && status.st_size == 0 && status.st_nlink > 0)
        ::unlink(path_.c_str());
    ::close(descriptor_);
}

void NewFile::sync() const
{
    if (::fdatasync(descriptor_) != 0)
        throw Error(ErrorKind::File, "{}", errnoMessage());
}

} // namespace ocellus::platform
