#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/child_process.h"
#include "engine/sandbox/arrays.h"
#include "engine/sandbox/build_log.h"

#include <set>

namespace ocellus {

/// What building a person's kernel gave.
struct KernelReport {
    std::string path, source;
    std::vector<std::string> files; ///< The main one, and those that it includes
    std::vector<std::pair<std::string, std::string>> macros;
    std::string proposedSweeps;
    std::string log;
    std::vector<BuildNote> notes;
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
    Image picture; ///< If empty, that of the last run
    int frame = 0;
    int repeats = 1;
    bool wantsPixels = true;

    static auto fields(auto& self) { return std::tie(self.picture, self.frame, self.repeats, self.wantsPixels); }
};

struct KernelOutcome {
    Image picture;
    std::vector<Clock::duration> times; ///< In the kernel, for each repeat

    static auto fields(auto& self) { return std::tie(self.picture, self.times); }
};

/// Builds and runs people's kernels in a child process, which keeps its programs and buffers from one call to the next.
/// A crash, an endless loop or a stray write there becomes an Error that names the file. For one thread at a time.
class Sandbox {
public:
    using Abandoned = std::function<bool()>;

    explicit Sandbox(DeviceInfo device) : device_(std::move(device)) {}

    /// `settings` are those of a kernel step. It does not throw.
    KernelReport build(const Settings& settings, const Abandoned& isAbandoned = {});

    /// Of a kernel that has built.
    KernelCode codeOf(const KernelReport& report, const Abandoned& isAbandoned = {});

    /// Fills the arguments from the settings. Throws the report's failure, or for a setting that is wrong or missing.
    BoundKernel bind(const KernelReport& report, const Settings& settings, KernelArrays& arrays) const;

    KernelOutcome run(const BoundKernel& kernel, KernelRun run, const Patience& patience);

private:
    /// What the child has.
    struct Stock {
        std::set<std::string> sources;
        std::set<std::uint64_t> arrays;
        bool hasPicture = false;
    };

    Stock& stock();
    BuiltProgram compile(const std::string& source, const Abandoned& isAbandoned);

    DeviceInfo device_;
    ChildProcess child_;
    Stock stock_;
    Image picture_; ///< The last, for a child that starts afresh
    std::string lastSource_;
    BuiltProgram lastBuilt_;
};

/// The child's side.
Message serveSandbox(Service service, Message& request);

} // namespace ocellus
