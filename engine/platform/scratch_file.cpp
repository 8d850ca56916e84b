#include "engine/platform/scratch_file.h"

#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"

#include <filesystem>

namespace ocellus::platform {
namespace {

decltype(auto) withScratchAdvice(const auto& action)
{
    try {
        return action();
    } catch (const FileError& error) {
        throw Error(ErrorKind::File,
                    "Cannot keep scratch data in \"{}\": {}. Set XDG_CACHE_HOME to a folder with more room.",
                    cacheFolder(""), error.what());
    }
}

FileHandle createScratch()
{
    std::error_code ignored;
    std::filesystem::create_directories(cacheFolder(""), ignored);
    return {cacheFolder("scratch-" + randomName()), FileHandle::Mode::CreateScratch};
}

} // namespace

ScratchFile::ScratchFile() : handle_(withScratchAdvice(createScratch)) {}

std::uint64_t ScratchFile::append(std::span<const std::byte> bytes)
{
    const std::uint64_t offset = size_.fetch_add(bytes.size());
    withScratchAdvice([&] { handle_.write(offset, bytes); });
    return offset;
}

void ScratchFile::read(std::uint64_t offset, std::span<std::byte> into) const
{
    withScratchAdvice([&] { handle_.read(offset, into); });
}

} // namespace ocellus::platform
