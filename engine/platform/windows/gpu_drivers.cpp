#include "engine/platform/gpu_drivers.h"

#include "engine/platform/windows/win32.h"

#include <algorithm>
#include <cwchar>

namespace ocellus::platform {

std::optional<std::string> loadOpenClLoader()
{
    HMODULE loader = ::LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return loader ? std::optional(pathOfModule(loader)) : std::nullopt;
}

std::optional<std::string> systemVendorFolder()
{
    return std::nullopt;
}

GpuDriverState GpuDriverState::read(const std::string& /*root*/)
{
    GpuDriverState state;
    DISPLAY_DEVICEW device{.cb = sizeof device};
    // An adapter is listed once for each of its outputs.
    for (DWORD index = 0; ::EnumDisplayDevicesW(nullptr, index, &device, 0); ++index) {
        GraphicsAdapter adapter{toUtf8(device.DeviceString)};
        if (std::swscanf(device.DeviceID, LR"(PCI\VEN_%4hx)", &adapter.pciVendor) == 1 &&
            std::ranges::count(state.adapters, adapter.name, &GraphicsAdapter::name) == 0)
            state.adapters.push_back(adapter);
    }
    return state;
}

} // namespace ocellus::platform
