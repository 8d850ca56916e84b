#pragma once

#include "engine/platform/file_handle.h"

#include <windows.h>

#include <memory>
#include <string>

// What the sources of this folder share for calling Windows.

namespace ocellus::platform {

struct HandleCloser {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

std::wstring toWide(const std::string& text);
std::string toUtf8(const std::wstring& text);

/// GetLastError().
std::error_code lastError();

FileError lastFileError();

/// Opens a file or a folder, and lets others read, write, rename and delete it meanwhile. Null after a failure.
OwnedHandle openShared(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING,
                       DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

/// The file of a loaded library, or of the program if `module` is null.
std::string pathOfModule(HMODULE module);

/// The longest path that Windows allows, in UTF-16 units.
constexpr DWORD maxPathLength = 32767;

} // namespace ocellus::platform
