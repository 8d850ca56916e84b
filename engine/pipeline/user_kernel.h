#pragma once

#include "engine/data/image.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

// `serialize` lets cereal send a struct to the worker process.

namespace ocellus::inline pipeline {

/// What is passed to a user kernel's argument, as decided by its name and type.
enum class ArgumentRole { In, InImage, Out, Width, Height, Frame, Channel, Scalar, Array };

/// The value bound to one argument of a user's kernel.
struct Binding {
    std::string name;
    ArgumentRole role = ArgumentRole::Scalar;
    std::string scalar;        ///< A scalar's raw bytes
    Image array;               ///< An array's raw bytes, as one row
    std::uint64_t arrayId = 0; ///< Unchanged for as long as the device's copy stays valid

    void serialize(auto& archive) { archive(name, role, scalar, array, arrayId); }

    bool operator==(const Binding& other) const
    {
        return std::tie(role, scalar, arrayId) == std::tie(other.role, other.scalar, other.arrayId);
    }
};

/// A user's kernel with its arguments bound, ready to run.
struct BoundKernel {
    std::string path;
    std::string source; ///< With defines and includes expanded
    std::string name;
    std::optional<Size> group; ///< The work-group size; if none, the driver chooses
    std::vector<Binding> bindings;

    void serialize(auto& archive) { archive(path, source, name, group, bindings); }
    bool operator==(const BoundKernel&) const = default;

    /// One work-item per pixel, rounded up to whole work-groups.
    Size globalSizeFor(Size image) const
    {
        const auto [across, down] = group.value_or(Size{1, 1});
        return {ceilDiv(image.width, across) * across, ceilDiv(image.height, down) * down};
    }

    std::size_t arrayBytes() const
    {
        std::size_t bytes = 0;
        for (const Binding& binding : bindings)
            bytes += binding.array.bytes().size();
        return bytes;
    }
};

} // namespace ocellus::inline pipeline
