#include "engine/platform/scratch_file.h"

#include "engine/platform/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace ocellus::platform {
namespace {

Error scratchError()
{
    const std::string cause = errnoMessage();
    return {ErrorKind::File, "Cannot keep scratch data in \"{}\": {}. Set XDG_CACHE_HOME to a folder with more room.",
            cacheFolder(""), cause};
}

int openUnnamedFile()
{
    std::error_code ignored;
    std::filesystem::create_directories(cacheFolder(""), ignored);
    std::string path = cacheFolder("scratch-XXXXXX");
    const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0)
        throw scratchError();
    ::unlink(path.c_str());
    return descriptor;
}

/// Repeats pread() or pwrite() until all bytes are done.
template <typename Bytes, typename Transfer>
void transferAll(Transfer transfer, int descriptor, Bytes bytes, std::uint64_t offset)
{
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count =
            transfer(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (count <= 0)
            throw scratchError();
        done += static_cast<std::size_t>(count);
    }
}

} // namespace

ScratchFile::ScratchFile() : descriptor_(openUnnamedFile()) {}

ScratchFile::~ScratchFile()
{
    ::close(descriptor_);
}

std::uint64_t ScratchFile::append(std::span<const std::byte> bytes)
{
    const std::uint64_t offset = size_.fetch_add(bytes.size());
    transferAll(::pwrite, descriptor_, bytes, offset);
    return offset;
}

void ScratchFile::read(std::uint64_t offset, std::span<std::byte> into) const
{
    transferAll(::pread, descriptor_, into, offset);
}

} // namespace ocellus::platform
