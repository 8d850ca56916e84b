#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/child_process.h"
#include "engine/sandbox/build_log.h"
#include "engine/sandbox/kernel_array_cache.h"

#include <set>

namespace ocellus {

/// What building a person's kernel gave.
struct KernelBuildReport {
    std::string path, source;
    std::vector<std::string> files; ///< The main one, and those that it includes
    std::vector<std::pair<std::string, std::string>> macros;
    std::string proposedSweeps;
    std::string log;
    std::vector<BuildDiagnostic> diagnostics;
    std::optional<Error> failure; ///< Why it cannot be run. What follows is then incomplete.
    std::string name;
    std::vector<KernelArgument> arguments;
    KernelLimits limits;
};

struct KernelCode {
    std::string assembly; ///< Empty unless the driver gives its code as text
    std::string digest;   ///< The same for two sources that compile to the same code

    static auto fields(auto& self) { return std::tie(self.assembly, self.digest); }
};

struct KernelRun {
    Image image; ///< If empty, that of the last run
    int frame = 0;
    int repeats = 1;
    bool wantsPixels = true;

    static auto fields(auto& self) { return std::tie(self.image, self.frame, self.repeats, self.wantsPixels); }
};

struct KernelRunResult {
    Image image;
    std::vector<Clock::duration> times; ///< In the kernel, for each repeat

    static auto fields(auto& self) { return std::tie(self.image, self.times); }
};

/// Builds and runs people's kernels in a child process, which keeps its programs and buffers from one call to the next.
/// A crash, an endless loop or a stray write there becomes an Error that names the file. For one thread at a time.
class Sandbox {
public:
    using Abandoned = std::function<bool()>;

    explicit Sandbox(DeviceInfo device) : device_(std::move(device)) {}

    /// `settings` are those of a kernel step. It does not throw.
    KernelBuildReport build(const Settings& settings, const Abandoned& isCancelled = {});

    /// Of a kernel that has built.
    KernelCode codeOf(const KernelBuildReport& report, const Abandoned& isCancelled = {});

    /// Fills the arguments from the settings. Throws the report's failure, or for a setting that is wrong or missing.
    BoundKernel bind(const KernelBuildReport& report, const Settings& settings, KernelArrayCache& arrays) const;

    KernelRunResult run(const BoundKernel& kernel, KernelRun run, const WaitOptions& waitOptions);

private:
    /// What the child has.
    struct ChildState {
        std::set<std::string> sources;
        std::set<std::uint64_t> arrays;
        bool hasImage = false;
    };

    ChildState& childState();
    BuiltProgram compile(const std::string& source, const Abandoned& isCancelled);

    DeviceInfo device_;
    ChildProcess child_;
    ChildState childState_;
    Image image_; ///< The last, for a child that starts afresh
    std::string lastSource_;
    BuiltProgram lastBuilt_;
};

/// The child's side.
IpcMessage serveSandbox(ChildRequest service, IpcMessage& request);

} // namespace ocellus
