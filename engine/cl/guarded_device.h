#pragma once

#include "engine/core/span.h"
#include "engine/core/user_kernel.h"

// Runs people's own kernels, in a child process. `fields` is for a Message.

namespace ocellus {

/// An argument as the driver describes it.
struct DeclaredArgument {
    enum class Space { Private, Global, Constant, Local };

    std::string name;
    std::string type; ///< As in "float4*"
    Space space = Space::Private;
    bool isConst = false;

    static auto fields(auto& self) { return std::tie(self.name, self.type, self.space, self.isConst); }
};

struct KernelLimits {
    std::size_t privateBytes = 0, localBytes = 0;
    std::size_t maxGroupSize = 0;
    std::size_t groupMultiple = 0; ///< That the device prefers
    std::array<std::size_t, 3> requiredGroup{};
};

struct DeclaredKernel {
    std::string name;
    std::vector<DeclaredArgument> arguments;
    KernelLimits limits;

    static auto fields(auto& self) { return std::tie(self.name, self.arguments, self.limits); }
};

struct BuiltProgram {
    bool isBuilt = false;
    std::string log;
    std::vector<DeclaredKernel> kernels;

    static auto fields(auto& self) { return std::tie(self.isBuilt, self.log, self.kernels); }
};

/// A device on which every buffer lies between two stretches of guard values. They are NaN, so that reading them shows
/// too.
class GuardedDevice {
public:
    explicit GuardedDevice(int index);
    ~GuardedDevice();
    GuardedDevice(const GuardedDevice&) = delete;
    GuardedDevice& operator=(const GuardedDevice&) = delete;

    BuiltProgram build(const std::string& source);

    /// Of a source that builds.
    std::string binaryOf(const std::string& source);

    /// Puts the kernel's arrays on the device, and drops all others. One that is there already may be left empty.
    void uploadArrays(const BoundKernel& kernel);
    void setImage(const Image& image);

    /// Runs the kernel on each channel of the picture, and returns the time in it. Throws if a guard was written to.
    Clock::duration run(const BoundKernel& kernel, int frame);

    /// Of the last run.
    Image output() const;

private:
    struct Objects;
    std::unique_ptr<Objects> objects_;
};

} // namespace ocellus
