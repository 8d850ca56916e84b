#include "engine/platform/file_handle.h"

#include "engine/platform/windows/win32.h"

#include <algorithm>
#include <bit>

namespace ocellus::platform {
namespace {

HANDLE openInMode(const std::string& path, FileHandle::Mode mode)
{
    const DWORD flags = mode == FileHandle::Mode::CreateScratch ? FILE_FLAG_DELETE_ON_CLOSE : FILE_ATTRIBUTE_NORMAL;
    OwnedHandle file = mode == FileHandle::Mode::Read
                           ? openShared(path, GENERIC_READ)
                           : openShared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags);
    if (!file)
        throw lastFileError();
    FILE_STANDARD_INFO info{};
    if (::GetFileType(file.get()) != FILE_TYPE_DISK ||
        !::GetFileInformationByHandleEx(file.get(), FileStandardInfo, &info, sizeof info) || info.Directory)
        throw FileError({}, "it is not a regular file");
    return file.release();
}

/// Calls ReadFile() or WriteFile() at an offset.
template <typename Transfer, typename Byte>
std::size_t transferAt(Transfer transfer, std::intptr_t file, std::uint64_t offset, std::span<Byte> bytes)
{
    constexpr std::size_t maxBytes = std::size_t{1} << 24; // Network drives refuse much more at once.
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    DWORD count = 0;
    if (!transfer(std::bit_cast<HANDLE>(file), bytes.data(), std::min(bytes.size(), maxBytes), &count, &position) &&
        ::GetLastError() != ERROR_HANDLE_EOF)
        throw lastFileError();
    return count;
}

} // namespace

FileHandle::FileHandle(const std::string& path, Mode mode)
    : native_(std::bit_cast<std::intptr_t>(openInMode(path, mode)))
{
}

FileHandle::~FileHandle()
{
    ::CloseHandle(std::bit_cast<HANDLE>(native_));
}

std::uint64_t FileHandle::size() const
{
    LARGE_INTEGER size{};
    if (!::GetFileSizeEx(std::bit_cast<HANDLE>(native_), &size))
        throw lastFileError();
    return size.QuadPart;
}

void FileHandle::sync() const
{
    if (!::FlushFileBuffers(std::bit_cast<HANDLE>(native_)))
        throw lastFileError();
}

std::size_t FileHandle::readSome(std::uint64_t offset, std::span<std::byte> into) const
{
    return transferAt(::ReadFile, native_, offset, into);
}

std::size_t FileHandle::writeSome(std::uint64_t offset, std::span<const std::byte> bytes) const
{
    return transferAt(::WriteFile, native_, offset, bytes);
}

} // namespace ocellus::platform
