#include "engine/platform/gpu_drivers.h"

#include <algorithm>
#include <filesystem>

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

namespace ocellus::platform {

// The programs are linked with it, so they would not have started without.
std::optional<std::string> loadOpenClLoader()
{
    Dl_info info{};
    return ::dladdr(::dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &info) != 0 ? info.dli_fname : "libOpenCL.so.1";
}

std::optional<std::string> systemVendorFolder()
{
    return "/etc/OpenCL/vendors";
}

GpuDriverState GpuDriverState::read(const std::string& root)
{
    const std::filesystem::path top(root);
    std::error_code ignored;
    std::vector<std::filesystem::path> nodes(std::filesystem::directory_iterator(top / "dev/dri", ignored), {});
    std::erase_if(nodes, [](const auto& node) { return !node.filename().string().starts_with("renderD"); });
    std::ranges::sort(nodes);
    nodes.insert(nodes.end(), {top / "dev/kfd", top / "dev/nvidiactl"});

    GpuDriverState state{exists(top / "proc/driver/nvidia/version", ignored) || exists(top / "dev/nvidiactl", ignored)};
    for (const std::filesystem::path& node : nodes) {
        if (::faccessat(AT_FDCWD, node.c_str(), R_OK | W_OK, AT_EACCESS) != 0 && errno == EACCES)
            state.forbiddenNodes.push_back(node);
    }
    return state;
}

} // namespace ocellus::platform
