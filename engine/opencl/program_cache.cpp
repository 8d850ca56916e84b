#include "engine/opencl/program_cache.h"

#include "engine/base/text.h"
#include "engine/opencl/kernel_source.h"
#include "engine/platform/cache_entry.h"
#include "engine/platform/user_folders.h"

namespace ocellus::opencl {
namespace {

void store(const cl::Program& program, const std::string& path)
{
    try {
        const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
        platform::storeCacheEntry(path, {binary.begin(), binary.end()});
    } catch (const cl::Error&) {
        return; // The next run compiles it again.
    }
}

} // namespace

ProgramCache::ProgramCache(cl::Context context, cl::Device device, const DeviceInfo& info)
    : context_(std::move(context)), device_(std::move(device)),
      driver_(fmt::format("{}\n{}\n{}\n{}\n", info.platform, info.name, info.driver, info.openclVersion))
{
}

cl::Program ProgramCache::program(const Launch& launch)
{
    const std::string key = std::string(launch.file) + launch.options + launch.text;
    if (const auto found = programs_.find(key); found != programs_.end())
        return found->second;

    // PoCL would print a count of its warnings, which are about calling conventions, on the terminal.
    const std::string allOptions = "-cl-std=CL1.2 -w" + launch.options;
    const std::string source = (launch.file.empty() ? "" : kernelSource(launch.file)) + launch.text;
    const std::string path = platform::cacheFolder("programs") + "/" + digestOf(driver_ + allOptions + source);
    std::optional<cl::Program> program = load(path, allOptions);
    if (!program) {
        program = compile(launch.file.empty() ? launch.kernel : launch.file, source, allOptions);
        store(*program, path);
    }
    return programs_[key] = *program;
}

cl::Program ProgramCache::compile(std::string_view file, const std::string& source, const std::string& options) const
{
    cl::Program program(context_, source);
    try {
        program.build({device_}, options.c_str());
    } catch (const cl::Error& error) {
        throw Error(ErrorKind::Device, "The OpenCL driver could not compile {} (error {}). Try another device.\n{}",
                    file, error.err(), program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    }
    return program;
}

std::optional<cl::Program> ProgramCache::load(const std::string& path, const std::string& options) const
{
    // Drivers crash on a damaged binary instead of refusing it.
    const std::string binary = platform::loadCacheEntry(path).value_or("");
    if (binary.empty())
        return std::nullopt;
    try {
        cl::Program program(context_, {device_}, {std::vector<unsigned char>(binary.begin(), binary.end())});
        program.build({device_}, options.c_str());
        return program;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace ocellus::opencl
