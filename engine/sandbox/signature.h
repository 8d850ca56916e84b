#pragma once

#include "engine/cl/guarded_device.h"
#include "engine/sandbox/kernel_text.h"

namespace ocellus {

/// One of OpenCL's numbers or vectors.
struct NumberType {
    enum class Kind { Signed, Unsigned, Float };

    Kind kind = Kind::Float;
    int bytes = 4; ///< Of one lane
    int lanes = 1;
    std::string name;

    /// A vector of three takes the room of four.
    int storedLanes() const { return lanes == 3 ? 4 : lanes; }

    /// Of a whole number, as far as a double can tell them apart.
    Range range() const;

    /// Writes one lane. Throws for a number that would not come back as it was, but for a float's rounding.
    void store(double number, std::byte* to) const;

    bool operator==(const NumberType&) const = default;
};

struct KernelArgument {
    std::string name;
    ArgumentRole role = ArgumentRole::Scalar;
    NumberType type;
    bool isWritable = false;
    bool isInConstantMemory = false;
    std::optional<ArgumentHint> hint;

    bool isSetting() const { return role == ArgumentRole::Scalar || role == ArgumentRole::Array; }
    bool operator==(const KernelArgument&) const = default;
};

/// The one that `name` asks for; with none, the only one, or the only one that has an `out`.
const DeclaredKernel& chooseKernel(std::span<const DeclaredKernel> kernels, const std::string* name);

/// Throws for an argument that cannot be filled.
std::vector<KernelArgument> argumentsOf(const DeclaredKernel& kernel, const KernelSource& source);

} // namespace ocellus
