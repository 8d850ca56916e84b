#include "engine/opencl/device_info.h"

#include "engine/base/text.h"
#include "engine/opencl/device_support.h"
#include "engine/opencl/opencl.h"
#include "engine/platform/conventions.h"

#include <algorithm>
#include <tuple>

namespace ocellus::opencl {
namespace {

DeviceType typeOf(const cl::Device& device)
{
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    if (type & CL_DEVICE_TYPE_GPU)
        return DeviceType::Gpu;
    return type & CL_DEVICE_TYPE_CPU ? DeviceType::Cpu : DeviceType::Accelerator;
}

std::vector<std::string> wordsOf(const std::string& text)
{
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        if (!word.empty())
            words.emplace_back(word);
    }
    return words;
}

DeviceInfo describe(const cl::Device& device, int index)
{
    return {.index = index,
            .type = typeOf(device),
            .name = std::string(trimmed(device.getInfo<CL_DEVICE_NAME>())),
            .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
            .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
            .driver = device.getInfo<CL_DRIVER_VERSION>(),
            .openclVersion = device.getInfo<CL_DEVICE_VERSION>(),
            .sharesHostMemory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_TRUE,
            .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
            .clockMegahertz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
            .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
            .maxAllocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
            .localMemory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
            .constantMemory = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(),
            .maxGroupSize = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
            .extensions = wordsOf(device.getInfo<CL_DEVICE_EXTENSIONS>()),
            .hasImages = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE};
}

/// Lower is better. A discrete GPU ranks above an integrated one, regardless of compute units and clock.
auto rankOf(const DeviceInfo& device)
{
    return std::tuple(!unsupportedReasonOf(device).empty(), device.type, device.sharesHostMemory,
                      -1.0 * device.computeUnits * device.clockMegahertz);
}

bool matchesSpec(const DeviceInfo& device, const std::string& spec, std::size_t deviceCount)
{
    if (spec == "auto")
        return true;
    if (spec == "gpu" || spec == "cpu" || spec == "accelerator")
        return nameOf(device.type) == spec;
    // One digit is always an index, but "4090" is part of a name.
    const bool digits = spec.find_first_not_of("0123456789") == std::string::npos;
    if (digits && spec.size() <= std::to_string(deviceCount).size())
        return spec == std::to_string(device.index);
    return toLower(device.name).find(spec) != std::string::npos;
}

} // namespace

std::string_view nameOf(DeviceType type)
{
    if (type == DeviceType::Gpu)
        return "gpu";
    return type == DeviceType::Cpu ? "cpu" : "accelerator";
}

std::vector<DeviceInfo> listDevices()
{
    std::vector<DeviceInfo> devices;
    for (const cl::Device& device : allDevices()) {
        DeviceInfo info = translateErrors([&] { return describe(device, static_cast<int>(devices.size())); });
        const auto sameName = std::ranges::count(devices, info.name, &DeviceInfo::name);
        info.label = sameName == 0 ? info.name : fmt::format("{} #{}", info.name, sameName + 1);
        devices.push_back(std::move(info));
    }
    return devices;
}

DeviceInfo chooseDevice(std::span<const DeviceInfo> devices, std::string_view spec)
{
    if (devices.empty())
        throw Error(ErrorKind::Device, "{}", noDeviceAdvice());
    const std::string wanted = toLower(trimmed(spec));
    const DeviceInfo* best = nullptr;
    std::string choices;
    for (const DeviceInfo& device : devices) {
        choices += fmt::format("\n  {}: {} ({})", device.index, device.name, nameOf(device.type));
        if (matchesSpec(device, wanted, devices.size()) && (!best || rankOf(device) < rankOf(*best)))
            best = &device;
    }
    if (wanted == "all" && devices.size() == 1)
        best = &devices.front();
    else if (wanted == "all" || (!best && wanted.find(',') != std::string::npos))
        throw Error(ErrorKind::Usage, "Only one device can be used here. Choose one of these:{}", choices);
    if (!best) {
        throw Error(ErrorKind::Device,
                    "No OpenCL device matches \"{}\". Install its OpenCL driver, or try one of these:{}", spec,
                    choices);
    }
    checkSupported(*best);
    return *best;
}

std::string noDeviceAdvice()
{
    return fmt::format("No OpenCL device was found. {}", platform::conventions().openClAdvice);
}

std::vector<DeviceInfo> chooseDevices(std::span<const DeviceInfo> devices, std::string_view spec)
{
    const std::string wanted = toLower(trimmed(spec));
    const auto isNamed = [&](const DeviceInfo& device) { return matchesSpec(device, wanted, devices.size()); };
    // A name may hold a comma, as in "llvmpipe (LLVM 15.0.6, 256 bits)".
    if (devices.empty() || (wanted != "all" && std::ranges::any_of(devices, isNamed)))
        return {chooseDevice(devices, spec)};

    std::vector<DeviceInfo> chosen;
    const auto add = [&](const DeviceInfo& device) {
        if (std::ranges::count(chosen, device.index, &DeviceInfo::index) == 0)
            chosen.push_back(device);
    };
    for (const std::string_view part : split(spec, ',')) {
        if (trimmed(part).empty())
            throw Error(ErrorKind::Usage, "--device \"{}\" has a comma with no device beside it", spec);
        if (toLower(trimmed(part)) != "all") {
            add(chooseDevice(devices, part));
            continue;
        }
        add(chooseDevice(devices, "auto")); // Throws with the reason if no device is supported.
        for (const DeviceInfo& device : devices) {
            if (unsupportedReasonOf(device).empty())
                add(device);
        }
    }
    std::ranges::stable_sort(chosen, {}, rankOf);
    return chosen;
}

} // namespace ocellus::opencl
