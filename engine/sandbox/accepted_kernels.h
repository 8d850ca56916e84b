#pragma once

#include "engine/pipeline/pipeline.h"

// On a CPU device a kernel is native code, so one that comes with a workspace or a pipeline runs only once the user has
// accepted it. Acceptances are kept in the user's preferences, which the window and the command line share.

namespace ocellus::sandbox {

/// The SHA-256 of the source with its includes, the step's defines, and whether it runs unguarded. Stored acceptances
/// depend on this definition staying the same. Throws if an include cannot be read.
std::string kernelChecksum(const KernelText& main, const Settings& settings);

/// The checksum of a kernel step's file as it is on disk.
std::string kernelChecksum(const Step& step);

bool isKernelAccepted(const std::string& checksum);
void acceptKernel(const std::string& checksum);

/// The checksums of the enabled kernel steps. Errors name the step.
std::vector<std::string> kernelChecksumsOf(const Pipeline& pipeline);

/// Kernels that the command line allows in addition to the accepted ones. It is not saved.
struct KernelAllowlist {
    bool all = false;
    std::vector<std::string> checksums;

    bool covers(const std::string& checksum) const;
};

/// Throws a usage error for the first enabled kernel step that is neither accepted nor allowed.
void checkKernelsMayRun(const Pipeline& pipeline, const KernelAllowlist& allowlist);

} // namespace ocellus::sandbox
