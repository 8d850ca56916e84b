#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus {

/// In the order that `auto` prefers.
enum class DeviceType { Gpu, Accelerator, Cpu };

std::string_view nameOf(DeviceType type);

struct DeviceInfo {
    int index = 0; ///< Its place in listDevices()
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
    std::optional<std::string> trialTuning; ///< A table to try in place of the one that tuning stored
    std::string label;                      ///< Its name, with a number if an earlier device has the same
    std::vector<std::string> extensions;
    bool hasImages = false;
    bool poisonsMemory = false; ///< For the self-test: a buffer that no kernel writes is then all NaN
};

/// The devices of every platform; none when there is no OpenCL. The first call may take a second.
std::vector<DeviceInfo> listDevices();

/// The device that `spec` asks for: "auto", "gpu", "cpu", an index or part of a name. Throws rather than give another.
DeviceInfo chooseDevice(std::span<const DeviceInfo> devices, std::string_view spec);

/// The same for a spec that may also be "all", or several with commas. The best comes first, and each only once.
std::vector<DeviceInfo> chooseDevices(std::span<const DeviceInfo> devices, std::string_view spec);

/// What to tell a person whose machine has no device.
constexpr std::string_view noDeviceAdvice =
    "No OpenCL device was found. Install your graphics card's OpenCL driver (on Debian: nvidia-opencl-icd, "
    "intel-opencl-icd or AMD's ROCm), or pocl-opencl-icd to run on the CPU.";

} // namespace ocellus
