#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::opencl {

/// In order of preference for the device spec "auto".
enum class DeviceType { Gpu, Accelerator, Cpu };

std::string_view nameOf(DeviceType type);

/// The properties of an OpenCL device, and the options to open it with.
struct DeviceInfo {
    int index = 0; ///< Index in listDevices()
    DeviceType type = DeviceType::Cpu;
    std::string name, vendor, platform, driver, openclVersion;
    bool sharesHostMemory = false;
    unsigned computeUnits = 0;
    unsigned clockMegahertz = 0;
    std::size_t memory = 0;
    std::size_t maxAllocation = 0;
    std::size_t localMemory = 0;
    std::size_t constantMemory = 0;
    std::size_t maxGroupSize = 0;
    std::optional<std::string> trialTuning; ///< A JSON tuning table to try instead of the stored one
    std::string label;                      ///< The name, numbered if an earlier device has the same name
    std::vector<std::string> extensions;
    bool hasImages = false;
};

/// The devices of all platforms; empty without OpenCL. The first call may take a second.
std::vector<DeviceInfo> listDevices();

/// The device that matches `spec`: "auto", "gpu", "cpu", an index or part of a name. Throws if none does.
DeviceInfo chooseDevice(std::span<const DeviceInfo> devices, std::string_view spec);

/// Like chooseDevice(), but `spec` may also be "all" or a comma-separated list. Best first, without duplicates.
std::vector<DeviceInfo> chooseDevices(std::span<const DeviceInfo> devices, std::string_view spec);

/// The message for a machine with no OpenCL device.
std::string noDeviceAdvice();

} // namespace ocellus::opencl
