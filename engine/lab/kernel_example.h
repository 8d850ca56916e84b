#pragma once

#include "engine/core/pipeline.h"

namespace ocellus {

/// A kernel to learn from or to start with. Its source is resources/examples/NAME.cl.
struct KernelExample {
    std::string_view name, title, summary;
    std::vector<std::string_view> arrays; ///< Arguments, each filled from ARGUMENT.npy
    std::string_view input;               ///< A file that it writes, if no picture will do
    void (*writeData)(const std::string& folder) = nullptr;

    void writeSource(const std::string& path) const;

    /// Writes its files, but for those that are there already, and returns the step that runs it.
    Step writeTo(const std::string& folder) const;
};

/// The first is the plainest.
std::span<const KernelExample> kernelExamples();

/// Throws an Error that suggests the nearest name.
const KernelExample& findKernelExample(std::string_view name);

} // namespace ocellus
