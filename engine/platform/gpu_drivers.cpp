#include "engine/platform/gpu_drivers.h"

#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace ocellus::platform {

std::string systemVendorFolder()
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
