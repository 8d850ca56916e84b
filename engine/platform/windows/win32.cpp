#include "engine/platform/windows/win32.h"

#include "engine/base/paths.h"

namespace ocellus::platform {

std::wstring toWide(const std::string& text)
{
    return std::filesystem::path(text).wstring();
}

std::string toUtf8(const std::wstring& text)
{
    return std::filesystem::path(text).string();
}

std::error_code lastError()
{
    return {static_cast<int>(::GetLastError()), std::system_category()};
}

FileError lastFileError()
{
    const std::error_code code = lastError();
    switch (code.value()) {
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return {code, "another program has it open"};
    case ERROR_INVALID_NAME:
        return {code, R"(Windows allows none of < > : " | ? * in a name, and no more than 255 characters)"};
    default:
        return FileError(code);
    }
}

OwnedHandle openShared(const std::string& path, DWORD access, DWORD creation, DWORD flags)
{
    HANDLE handle = ::CreateFileW(toWide(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                  nullptr, creation, flags, nullptr);
    return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::string pathOfModule(HMODULE module)
{
    std::wstring path(maxPathLength, L'\0');
    path.resize(::GetModuleFileNameW(module, path.data(), maxPathLength));
    return pathText(path);
}

} // namespace ocellus::platform
