#include "engine/platform/environment.h"

#include "engine/base/paths.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"
#include "engine/platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <shlobj.h>
#include <winternl.h>

#include <array>
#include <bit>

/// Makes the C runtime expand *.png in arguments, which Windows' shells leave to the program.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier, readability-identifier-naming): MinGW's name

namespace ocellus::platform {
namespace {

/// The manifest lifts the limit of 260 characters only where an administrator has allowed that. This flag is what that
/// permission sets. Go's runtime relies on it too.
void allowLongPaths()
{
    constexpr std::size_t flagsOffset = 3;
    constexpr std::byte isLongPathAware{0x80};
    PROCESS_BASIC_INFORMATION process{};
    if (::NtQueryInformationProcess(::GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process,
                                    nullptr) == 0)
        reinterpret_cast<std::byte*>(process.PebBaseAddress)[flagsOffset] |= isLongPathAware;
}

HANDLE handleOf(std::FILE* stream)
{
    return std::bit_cast<HANDLE>(::_get_osfhandle(::_fileno(stream)));
}

/// A program with a window has no console, so --help and errors would be lost.
void attachToParentConsole()
{
    if (!::AttachConsole(ATTACH_PARENT_PROCESS))
        return;
    for (std::FILE* stream : {stdout, stderr}) {
        if (::_fileno(stream) < 0)
            std::freopen("CONOUT$", "w+", stream);
    }
}

void useUtf8Console()
{
    // The code page belongs to the console, which outlives this program.
    static const UINT original = ::GetConsoleOutputCP();
    if (::SetConsoleOutputCP(CP_UTF8))
        std::atexit([] { ::SetConsoleOutputCP(original); });
    for (std::FILE* stream : {stdout, stderr}) {
        if (DWORD mode = 0; ::GetConsoleMode(handleOf(stream), &mode))
            ::SetConsoleMode(handleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        else if (::_fileno(stream) >= 0)
            ::_setmode(::_fileno(stream), _O_BINARY); // Redirected output gets the same bytes as on Linux.
    }
}

std::string knownFolder(const KNOWNFOLDERID& id)
{
    PWSTR path = nullptr;
    const bool isFound = SUCCEEDED(::SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &path));
    const std::unique_ptr<void, decltype(&::CoTaskMemFree)> owner(path, ::CoTaskMemFree);
    return isFound ? pathText(path) : "";
}

} // namespace

void setUpProcess()
{
    allowLongPaths();
    attachToParentConsole();
    useUtf8Console();
}

void setEnvironmentVariable(const std::string& name, const std::string& value)
{
    ::_putenv_s(name.c_str(), value.c_str());
}

std::string hostName()
{
    std::array<wchar_t, MAX_COMPUTERNAME_LENGTH + 1> name{};
    DWORD size = name.size();
    return ::GetComputerNameW(name.data(), &size) ? toUtf8(name.data()) : "";
}

std::string systemStamp()
{
    DWORD boots = 0;
    DWORD size = sizeof boots;
    ::RegGetValueW(HKEY_LOCAL_MACHINE,
                   LR"(SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters)",
                   L"BootId", RRF_RT_REG_DWORD, nullptr, &boots, &size);
    return fmt::format("{} {}", boots, fileStampOf(knownFolder(FOLDERID_System) + "/DriverStore/FileRepository"));
}

std::string defaultFolder(UserFolder folder)
{
    switch (folder) {
    case UserFolder::Cache:
        return knownFolder(FOLDERID_LocalAppData);
    case UserFolder::Data:
    case UserFolder::Preferences:
        return knownFolder(FOLDERID_RoamingAppData);
    case UserFolder::Home:
        break;
    }
    return knownFolder(FOLDERID_Profile);
}

std::string programPath()
{
    return pathOfModule(nullptr);
}

bool isTerminal(std::FILE* stream)
{
    DWORD mode = 0;
    return ::GetConsoleMode(handleOf(stream), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool hasDisplay()
{
    return true;
}

} // namespace ocellus::platform
