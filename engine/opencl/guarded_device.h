#pragma once

#include "engine/base/span.h"
#include "engine/pipeline/user_kernel.h"

// Runs user kernels in the worker process. `serialize` lets cereal send a struct back.

namespace ocellus::opencl {

/// A kernel argument, as reported by clGetKernelArgInfo.
struct DeclaredArgument {
    enum class Space { Private, Global, Constant, Local };

    std::string name;
    std::string type; ///< For example "float4*"
    Space space = Space::Private;
    bool isConst = false;

    void serialize(auto& archive) { archive(name, type, space, isConst); }
};

/// A kernel's memory use and work-group limits, as reported by clGetKernelWorkGroupInfo.
struct KernelLimits {
    std::size_t privateBytes = 0, localBytes = 0;
    std::size_t maxGroupSize = 0;
    std::size_t groupMultiple = 0; ///< The preferred work-group size multiple
    std::array<std::size_t, 3> requiredGroup{};

    void serialize(auto& archive) { archive(privateBytes, localBytes, maxGroupSize, groupMultiple, requiredGroup); }
};

/// A kernel function of a built program.
struct DeclaredKernel {
    std::string name;
    std::vector<DeclaredArgument> arguments;
    KernelLimits limits;

    void serialize(auto& archive) { archive(name, arguments, limits); }
};

/// The result of building an OpenCL program.
struct BuiltProgram {
    bool isBuilt = false;
    std::string log;
    std::vector<DeclaredKernel> kernels;

    void serialize(auto& archive) { archive(isBuilt, log, kernels); }
};

/// An OpenCL device that puts guard values before and after every buffer, to detect out-of-bounds writes. The guards
/// are NaN, so out-of-bounds reads show in the output too.
class GuardedDevice {
public:
    explicit GuardedDevice(int index);
    ~GuardedDevice();
    GuardedDevice(const GuardedDevice&) = delete;
    GuardedDevice& operator=(const GuardedDevice&) = delete;

    BuiltProgram build(const std::string& source);

    /// The program binary. `source` must build without errors.
    std::string binaryOf(const std::string& source);

    /// Uploads the kernel's arrays and frees all others. An array that is already on the device may be passed empty.
    void uploadArrays(const BoundKernel& kernel);
    void setImage(const Image& image);

    /// Runs the kernel on each channel of the image and returns the total kernel time. Throws if a guard was
    /// overwritten.
    Clock::duration run(const BoundKernel& kernel, int frame);

    /// The output of the last run.
    Image output() const;

private:
    struct Objects;
    std::unique_ptr<Objects> objects_;
};

} // namespace ocellus::opencl
