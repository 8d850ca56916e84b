#include "engine/platform/windows/win32.h"

#include "engine/base/paths.h"

#include <locale>

// MinGW's std::filesystem::path writes strings as UTF-8, but reads them in the C locale, which msvcrt.dll cannot set to
// UTF-8. This definition takes the place of the library's at link time, so that every path made from a string is right.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved
std::codecvt_base::result std::codecvt<wchar_t, char, std::mbstate_t>::do_in(std::mbstate_t& /*state*/,
                                                                             const char* from, const char* fromEnd,
                                                                             const char*& fromNext, wchar_t* to,
                                                                             wchar_t* toEnd, wchar_t*& toNext) const
{
    const int count =
        ::MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(fromEnd - from), to, static_cast<int>(toEnd - to));
    fromNext = count > 0 ? fromEnd : from;
    toNext = to + count;
    return fromNext == fromEnd ? ok : partial;
}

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
