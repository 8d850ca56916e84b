#include "engine/platform/shared_library.h"

#include "engine/base/error.h"
#include "engine/platform/environment.h"

#include <dlfcn.h>
#include <link.h>

namespace ocellus::platform {

void* loadSymbol(const std::string& library, const char* symbol)
{
    void* handle = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        throw Error(ErrorKind::File, "{}", ::dlerror());
    return ::dlsym(handle, symbol);
}

std::string enginePath()
{
    Dl_info info{};
    link_map* module = nullptr;
    ::dladdr1(reinterpret_cast<void*>(&enginePath), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    return module && *module->l_name != '\0' ? module->l_name : programPath();
}

} // namespace ocellus::platform
