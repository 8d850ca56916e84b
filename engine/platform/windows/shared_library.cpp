#include "engine/platform/shared_library.h"

#include "engine/platform/windows/win32.h"

namespace ocellus::platform {

void* loadSymbol(const std::string& library, const char* symbol)
{
    // The working folder is not searched: it may hold anyone's files.
    HMODULE module = ::LoadLibraryExW(toWide(library).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!module) {
        const std::error_code cause = lastError();
        throw Error(ErrorKind::File, "{}: {}", library, cause.message());
    }
    return reinterpret_cast<void*>(::GetProcAddress(module, symbol));
}

std::string enginePath()
{
    HMODULE module = nullptr;
    ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                         reinterpret_cast<LPCWSTR>(&enginePath), &module);
    return pathOfModule(module);
}

} // namespace ocellus::platform
