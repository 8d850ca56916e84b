#include "engine/platform/file_handle.h"

namespace ocellus::platform {

void FileHandle::read(std::uint64_t offset, std::span<std::byte> into) const
{
    for (std::size_t done = 0, count = 0; done < into.size(); done += count) {
        count = readSome(offset + done, into.subspan(done));
        if (count == 0)
            throw FileError({}, "the file is cut short");
    }
}

void FileHandle::write(std::uint64_t offset, std::span<const std::byte> bytes) const
{
    for (std::size_t done = 0; done < bytes.size();)
        done += writeSome(offset + done, bytes.subspan(done));
}

} // namespace ocellus::platform
