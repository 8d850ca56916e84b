#pragma once

#include <string>
#include <string_view>

namespace ocellus::platform {

/// The names and habits that differ between operating systems.
struct Conventions {
    std::string_view programSuffix;
    bool ignoresCaseOfFileNames;
    bool hasRegistry;

    /// Qt's platform plugin for a program that draws text but opens no window.
    const char* qtPlatformWithoutWindow;

    /// What to install for OpenCL, as a sentence for the user.
    std::string_view openClAdvice;

    /// FFmpeg's input for webcams, and what it wants before a device's name.
    const char* webcamInput;
    const char* webcamUrlPrefix;
};

const Conventions& conventions();

/// As in "libavdevice.so.59" or "avdevice-59.dll".
std::string sharedLibraryName(std::string_view name, int version);

} // namespace ocellus::platform
