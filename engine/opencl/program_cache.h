#pragma once

#include "engine/opencl/device_info.h"
#include "engine/opencl/opencl.h"
#include "engine/opencl/recording.h"

#include <map>
#include <optional>
#include <string>

namespace ocellus::opencl {

/// A memory and disk cache of compiled programs, keyed by source, options, device and driver. A corrupt or unwritable
/// disk cache only costs time. Not thread-safe.
class ProgramCache {
public:
    ProgramCache(cl::Context context, cl::Device device, const DeviceInfo& info);

    /// The program that holds the launch's kernel. Blocks while it compiles, and throws with the build log on failure.
    cl::Program program(const Launch& launch);

private:
    cl::Program compile(std::string_view file, const std::string& source, const std::string& options) const;
    std::optional<cl::Program> load(const std::string& path, const std::string& options) const;

    cl::Context context_;
    cl::Device device_;
    std::string driver_;
    std::map<std::string, cl::Program> programs_;
};

} // namespace ocellus::opencl
