#include "engine/opencl/user_kernel_launch.h"

#include "engine/base/text.h"

namespace ocellus::opencl {

Launch launchOf(const BoundKernel& kernel, const UserKernelTarget& target)
{
    const auto integer = [](std::int32_t number) { return Scalar::of<std::int32_t>({&number, 1}); };
    auto nextArray = target.arrays.begin();
    const auto argumentOf = [&](const Binding& binding) -> Argument {
        switch (binding.role) {
        case ArgumentRole::In:
            return target.in;
        case ArgumentRole::InImage:
            return ImageArgument{target.in, target.size};
        case ArgumentRole::Out:
            return target.out;
        case ArgumentRole::Width:
            return integer(target.size.width);
        case ArgumentRole::Height:
            return integer(target.size.height);
        case ArgumentRole::Channel:
            return integer(target.channel);
        case ArgumentRole::Frame:
            return FrameNumber();
        case ArgumentRole::Array:
            return *nextArray++;
        default:
            return Scalar::of(std::span(binding.scalar));
        }
    };
    const auto extent = [](Size size) {
        return Extent{static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), 1};
    };
    Launch launch{.text = kernel.source,
                  .kernel = interned(kernel.name),
                  .items = extent(kernel.globalSizeFor(target.size)),
                  .group = kernel.group ? extent(*kernel.group) : Extent{}};
    for (const Binding& binding : kernel.bindings)
        launch.arguments.push_back(argumentOf(binding));
    return launch;
}

} // namespace ocellus::opencl
