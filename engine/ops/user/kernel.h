#pragma once

#include "engine/pipeline/pipeline.h"

// The settings of the step that runs a user's kernel. No kernel argument can clash with "kernel" and "local", which are
// OpenCL C keywords, or with "time-limit", which is not an identifier.

namespace ocellus::ops {

/// Parses a work-group size: "16x16", or "64" for 64x1. Throws for anything else.
Size parseGroup(std::string_view text);

inline constexpr KernelFileParameter kernelFile{.name = "file", .label = "File", .help = "The kernel's source"};
inline constexpr TextParameter kernelName{
    .name = "kernel", .label = "Kernel", .help = "Which one to run, if the file has several", .example = "blur"};
inline constexpr TextParameter kernelGroup{
    .name = "local",
    .label = "Group size",
    .help =
        "The image is rounded up to whole groups, so the kernel must check its bounds. With none, the driver chooses.",
    .example = "16x16",
    .check = [](std::string_view text) { parseGroup(text); }};
inline constexpr BoolParameter kernelIsTrusted{
    .name = "trusted",
    .label = "Trusted",
    .defaultValue = false,
    .help = "Run it in the main pipeline, with no copies and no guards. A fault in it can then end the program."};
inline constexpr RealParameter kernelTimeLimit{
    .name = "time-limit",
    .label = "Time limit",
    .range = {0.5, 3600},
    .defaultValue = 10,
    .unit = "s",
    .help = "How long one frame may take",
    .relevant = [](const Settings& settings) { return !settings[kernelIsTrusted]; }};

inline bool isKernelStep(const Step& step)
{
    return step.operation->takesArguments;
}

/// Whether the step runs in a child process rather than on the pipeline's own queues.
inline bool runsOutOfProcess(const Step& step)
{
    return step.enabled && isKernelStep(step) && !step.settings[kernelIsTrusted];
}

/// Empty if the step has no kernel file.
std::string kernelPathOf(const Step& step);

Step kernelStepFor(const std::string& path);

} // namespace ocellus::ops
