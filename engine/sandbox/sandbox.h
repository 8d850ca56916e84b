#pragma once

#include "engine/opencl/device_info.h"
#include "engine/platform/worker.h"
#include "engine/sandbox/build_log.h"
#include "engine/sandbox/kernel_array_cache.h"

#include <set>

namespace ocellus::sandbox {

/// The result of building a user kernel.
struct KernelBuildReport {
    std::string path, source;
    std::vector<std::string> files; ///< The main file and its includes
    std::vector<std::pair<std::string, std::string>> macros;
    std::string proposedSweeps;
    std::string log;
    std::vector<BuildDiagnostic> diagnostics;
    std::optional<Error> failure; ///< Why it cannot run. If set, the members below are incomplete.
    std::string name;
    std::vector<KernelArgument> arguments;
    opencl::KernelLimits limits;
};

/// A kernel's compiled code.
struct KernelCode {
    std::string assembly; ///< Empty unless the driver's binary is text
    std::string digest;   ///< Equal for sources that compile to the same code

    void serialize(auto& archive) { archive(assembly, digest); }
};

/// A request to run a user kernel.
struct KernelRun {
    Image image; ///< If empty, the last run's image is reused
    int frame = 0;
    int repeats = 1;
    bool wantsPixels = true;

    void serialize(auto& archive) { archive(image, frame, repeats, wantsPixels); }
};

/// A user kernel's output and timings.
struct KernelRunResult {
    Image image;
    std::vector<Clock::duration> times; ///< The kernel time of each repeat

    void serialize(auto& archive) { archive(image, times); }
};

/// Builds and runs user kernels in a worker process, which caches programs and buffers between calls. A crash, infinite
/// loop or out-of-bounds write there becomes an Error that names the file. Not thread-safe.
class Sandbox {
public:
    using IsCancelled = std::function<bool()>;

    explicit Sandbox(opencl::DeviceInfo device) : device_(std::move(device)) {}

    /// `settings` are those of a kernel step. Failures are returned in the report, not thrown.
    KernelBuildReport build(const Settings& settings, const IsCancelled& isCancelled = {});

    /// The kernel must have built successfully.
    KernelCode codeOf(const KernelBuildReport& report, const IsCancelled& isCancelled = {});

    /// Binds the arguments from the settings. Throws if the build failed, or a setting is invalid or missing.
    BoundKernel bind(const KernelBuildReport& report, const Settings& settings, KernelArrayCache& arrays) const;

    KernelRunResult run(const BoundKernel& kernel, KernelRun run, const platform::WaitOptions& waitOptions);

private:
    /// What the worker process has cached.
    struct WorkerState {
        std::set<std::string> sources;
        std::set<std::uint64_t> arrays;
        bool hasImage = false;
    };

    WorkerState& workerState();
    opencl::BuiltProgram compile(const std::string& source, const IsCancelled& isCancelled);

    opencl::DeviceInfo device_;
    platform::Worker worker_;
    WorkerState workerState_;
    Image image_; ///< The last input, to resend if the worker restarts
    std::string lastSource_;
    opencl::BuiltProgram lastBuilt_;
};

/// What `ocellus-worker` offers a Sandbox.
platform::Services workerServices();

} // namespace ocellus::sandbox
