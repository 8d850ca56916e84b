#pragma once

#include "engine/core/image.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

// A person's own kernel, ready to run. `fields` is for a Message.

namespace ocellus {

/// What an argument is filled with, which its name and its type decide.
enum class ArgumentRole { In, InImage, Out, Width, Height, Frame, Channel, Scalar, Array };

struct Binding {
    std::string name;
    ArgumentRole role = ArgumentRole::Scalar;
    std::string scalar;        ///< Its bytes
    Image array;               ///< Its bytes, as one row
    std::uint64_t arrayId = 0; ///< The same for as long as the copy on the device may be kept

    static auto fields(auto& self) { return std::tie(self.name, self.role, self.scalar, self.array, self.arrayId); }

    bool operator==(const Binding& other) const
    {
        return std::tie(role, scalar, arrayId) == std::tie(other.role, other.scalar, other.arrayId);
    }
};

struct BoundKernel {
    std::string path;
    std::string source; ///< With its defines and its includes
    std::string name;
    std::optional<Size> group; ///< With none, the driver chooses
    std::vector<Binding> bindings;

    static auto fields(auto& self) { return std::tie(self.path, self.source, self.name, self.group, self.bindings); }
    bool operator==(const BoundKernel&) const = default;

    /// One work-item for each pixel, and more only to fill the groups.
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

} // namespace ocellus
