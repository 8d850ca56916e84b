#pragma once

#include <span>
#include <string_view>

namespace ocellus::inline base {

/// A text file that the build compiled into the program.
struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

/// Everything under kernels/, named as in "filter/convolve.cl".
std::span<const EmbeddedFile> kernelFiles();

/// Everything under resources/tuning/, named as in "tuning/cpu.json".
std::span<const EmbeddedFile> tuningFiles();

/// Everything under resources/examples/, named as in "examples/sharpen.cl".
std::span<const EmbeddedFile> exampleFiles();

} // namespace ocellus::inline base
