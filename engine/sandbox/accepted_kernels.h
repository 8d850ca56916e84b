#pragma once

#include "engine/pipeline/pipeline.h"

// On a CPU device a kernel is native code, so one that comes with a workspace or a pipeline runs only once the user has
// accepted it.

namespace ocellus::sandbox {

/// The SHA-256 of the source with its includes, the step's defines, and whether it runs unguarded. Stored acceptances
/// depend on this definition staying the same. Throws if an include cannot be read.
std::string kernelChecksum(const KernelText& main, const Settings& settings);

/// The checksum of a kernel step's file as it is on disk.
std::string kernelChecksum(const Step& step);

/// The checksums of the enabled kernel steps. Errors name the step.
std::vector<std::string> kernelChecksumsOf(const Pipeline& pipeline);

/// The kernels that may run.
struct KernelAllowlist {
    bool all = false;
    std::vector<std::string> checksums;

    bool covers(const std::string& checksum) const;
};

/// Throws a usage error for the first enabled kernel step that the list does not cover.
void checkKernelsMayRun(const Pipeline& pipeline, const KernelAllowlist& allowlist);

} // namespace ocellus::sandbox
