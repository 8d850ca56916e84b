#include "engine/platform/file_system.h"

#include "engine/base/paths.h"
#include "engine/platform/windows/win32.h"

#include <sddl.h>

#include <vector>

namespace ocellus::platform {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&::LocalFree)>;

/// Full access for the owner alone. The folder's contents inherit it, and nothing is inherited from the parent.
LocalMemory ownerOnlySecurity()
{
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (!::ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:P(A;OICI;FA;;;OW)", SDDL_REVISION_1, &descriptor,
                                                                nullptr))
        throw lastFileError();
    return {descriptor, ::LocalFree};
}

/// With links resolved, and each name in the case that it has on the disk. None if it does not exist.
std::optional<std::string> finalPathOf(const std::string& path)
{
    const OwnedHandle file = openShared(path, 0);
    std::wstring found(maxPathLength, L'\0');
    found.resize(file ? ::GetFinalPathNameByHandleW(file.get(), found.data(), maxPathLength, 0) : 0);
    const std::string text = pathText(found);
    if (constexpr std::string_view network = "//?/UNC/"; text.starts_with(network))
        return "//" + text.substr(network.size());
    if (constexpr std::string_view local = "//?/"; text.starts_with(local))
        return text.substr(local.size());
    return std::nullopt;
}

} // namespace

void createFolder(const std::string& path, FolderAccess access)
{
    const LocalMemory security =
        access == FolderAccess::OnlyThisUser ? ownerOnlySecurity() : LocalMemory(nullptr, ::LocalFree);
    SECURITY_ATTRIBUTES attributes{sizeof attributes, security.get(), FALSE};
    if (!::CreateDirectoryW(toWide(path).c_str(), &attributes))
        throw lastFileError();
}

// Only an administrator may flush a whole drive.
void syncFolder(const std::string& path)
{
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        if (!entry.is_regular_file())
            continue;
        const OwnedHandle file = openShared(entry.path().string(), GENERIC_WRITE);
        if (!file || !::FlushFileBuffers(file.get()))
            throw lastFileError();
    }
}

void renameOver(const std::string& from, const std::string& to)
{
    // Virus scanners and the search index hold a new file open for a moment.
    constexpr int maxAttempts = 20;
    constexpr DWORD pauseMilliseconds = 100;
    const std::wstring source = toWide(from);
    const std::wstring target = toWide(to);
    for (int attempt = 1;
         !::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
         ++attempt) {
        if (::GetLastError() != ERROR_SHARING_VIOLATION && ::GetLastError() != ERROR_ACCESS_DENIED)
            throw lastFileError();
        if (attempt == maxAttempts)
            throw FileError(lastError(), "another program has it open");
        ::Sleep(pauseMilliseconds);
    }
}

void checkReplaceable(const std::string& path)
{
    if (!openShared(path, DELETE))
        throw lastFileError();
    if ((::GetFileAttributesW(toWide(path).c_str()) & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) ==
        FILE_ATTRIBUTE_READONLY)
        throw FileError({}, "it is read-only");
}

void copyPermissions(const std::string& from, const std::string& to)
{
    DWORD size = 0;
    ::GetFileSecurityW(toWide(from).c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<std::byte> descriptor(size);
    if (::GetFileSecurityW(toWide(from).c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), size, &size))
        ::SetFileSecurityW(toWide(to).c_str(), DACL_SECURITY_INFORMATION, descriptor.data());
}

// Windows itself removes ".." before it follows links.
std::string realPath(const std::string& path)
{
    const std::string whole = withoutTrailingSlash(normalAbsolutePath(path));
    if (std::optional<std::string> existing = finalPathOf(whole))
        return std::move(*existing);
    const std::string folder = folderOf(whole);
    const bool isRoot = fileNameOf(whole).empty() || folder.find_first_not_of('/') == std::string::npos;
    return isRoot ? whole : joinPath(realPath(folder), fileNameOf(whole));
}

std::optional<std::chrono::microseconds> modificationTimeOf(const std::string& path)
{
    constexpr int ticksPerMicrosecond = 10;
    const OwnedHandle file = openShared(path, FILE_READ_ATTRIBUTES);
    FILE_BASIC_INFO times{};
    if (!file || !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times))
        return std::nullopt;
    return std::chrono::microseconds(times.LastWriteTime.QuadPart / ticksPerMicrosecond);
}

std::string changeTokenOf(const std::string& path)
{
    const OwnedHandle file = openShared(path, FILE_READ_ATTRIBUTES);
    BY_HANDLE_FILE_INFORMATION identity{};
    FILE_BASIC_INFO times{};
    if (!file || !::GetFileInformationByHandle(file.get(), &identity) ||
        !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) ||
        (identity.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
        return {};
    return fmt::format("{}.{} {}.{} {} {}", identity.nFileIndexHigh, identity.nFileIndexLow, identity.nFileSizeHigh,
                       identity.nFileSizeLow, times.LastWriteTime.QuadPart, times.ChangeTime.QuadPart);
}

} // namespace ocellus::platform
