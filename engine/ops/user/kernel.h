#pragma once

#include "engine/core/pipeline.h"

// The settings of the step that runs a person's own kernel. "kernel" and "local" are words of OpenCL C, and
// "time-limit" is no name, so no argument can be called so.

namespace ocellus {

/// As in "16x16", or "64" for 64x1. Throws for anything else.
Size parseGroup(std::string_view text);

inline constexpr KernelFileParameter kernelFile{.name = "file", .label = "File", .help = "The kernel's source"};
inline constexpr TextParameter kernelName{
    .name = "kernel", .label = "Kernel", .help = "Which one to run, if the file has several", .example = "blur"};
inline constexpr TextParameter kernelGroup{
    .name = "local",
    .label = "Group size",
    .help =
        "The picture is rounded up to whole groups, so the kernel must check its place. With none, the driver chooses.",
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

/// Whether it runs in a child process, and not in the pipeline's own queues.
inline bool runsOutOfProcess(const Step& step)
{
    return step.enabled && isKernelStep(step) && !step.settings[kernelIsTrusted];
}

/// Empty while it has none.
std::string kernelPathOf(const Step& step);

Step kernelStepFor(const std::string& path);

} // namespace ocellus
