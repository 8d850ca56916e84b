#pragma once

#include "engine/pipeline/pipeline.h"

namespace ocellus::lab {

/// An example OpenCL kernel for users to start from. Its source is resources/examples/NAME.cl.
struct KernelExample {
    std::string_view name, title, summary;
    std::vector<std::string_view> arrays; ///< Array arguments, each loaded from ARGUMENT.npy
    std::string_view input;               ///< The input file that it generates, if an ordinary image does not suit
    void (*writeData)(const std::string& folder) = nullptr;

    void writeSource(const std::string& path) const;

    /// Writes the example's files without overwriting existing ones, and returns the step that runs it.
    Step writeTo(const std::string& folder) const;
};

/// The simplest comes first.
std::span<const KernelExample> kernelExamples();

/// If there is none, throws an Error that suggests the closest name.
const KernelExample& findKernelExample(std::string_view name);

} // namespace ocellus::lab
