#pragma once

#include "engine/opencl/guarded_device.h"
#include "engine/sandbox/kernel_text.h"

namespace ocellus::sandbox {

/// An OpenCL C scalar or vector type.
struct NumberType {
    enum class Kind { Signed, Unsigned, Float };

    Kind kind = Kind::Float;
    int bytes = 4; ///< Per lane
    int lanes = 1;
    std::string name;

    /// A 3-component vector is stored as 4 components.
    int storedLanes() const { return lanes == 3 ? 4 : lanes; }

    /// The type's range. For integers, it is limited to what a double represents exactly.
    Range range() const;

    /// Writes one lane. Throws if the type cannot represent the number, other than by float rounding.
    void store(double number, std::byte* to) const;

    bool operator==(const NumberType&) const = default;
};

/// An argument of a user kernel, and its role.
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

/// The kernel called `name`. If that is null: the only kernel, or the only one with an `out` argument.
const opencl::DeclaredKernel& chooseKernel(std::span<const opencl::DeclaredKernel> kernels, const std::string* name);

/// Throws for an unsupported argument.
std::vector<KernelArgument> argumentsOf(const opencl::DeclaredKernel& kernel, const KernelSource& source);

} // namespace ocellus::sandbox
