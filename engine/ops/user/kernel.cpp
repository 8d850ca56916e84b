#include "engine/ops/user/kernel.h"

#include "engine/base/text.h"
#include "engine/opencl/recorder.h"
#include "engine/opencl/user_kernel_launch.h"
#include "engine/ops/common/planes.h"
#include "engine/ops/operation.h"
#include "engine/pipeline/user_kernel.h"

#include <cmath>

namespace ocellus::ops {
namespace {

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const opencl::DeviceImage output = recorder.image(input.shape);
    if (!settings[kernelIsTrusted])
        return output; // Only its format is used: the executor runs the step in a child process.

    const BoundKernel& kernel = *settings[kernelFile];
    const auto [width, height, channels] = input.shape;
    const bool takesInputAsIs = channels == 1 && input.type == SampleType::Float32;
    const opencl::DeviceImage in = takesInputAsIs ? input : recorder.image({width, height});
    const opencl::DeviceImage out = channels == 1 ? output : recorder.image({width, height});
    const opencl::Program program = recorder.program("user/planes.cl", {opencl::sampleDefine(input.type)});
    const opencl::Grid grid = program.strips(in.shape.size());
    std::vector<opencl::BufferId> arrays;
    for (const Binding& binding : kernel.bindings) {
        if (binding.role == ArgumentRole::Array)
            arrays.push_back(recorder.initializedBuffer(binding.array));
    }
    for (int channel = 0; channel < channels; ++channel) {
        if (!takesInputAsIs)
            recorder.launch(program, "takeChannel", grid, input, in, in.shape.size(), channel);
        recorder.launch(program, "clearChannel", grid, out, out.shape.size());
        recorder.launchUserKernel(opencl::launchOf(kernel, {in.id, out.id, in.shape.size(), channel, arrays}));
        if (channels > 1)
            copyPlane(recorder, out, 0, output, channel);
    }
    return output;
}

} // namespace

Size parseGroup(std::string_view text)
{
    constexpr int maxItems = 1 << 14;
    const std::string plain = replaced(toLower(text), "×", "x");
    const std::vector<std::string_view> parts = split(plain, 'x');
    const auto sideOf = [&](std::string_view part) {
        const double side = parseNumber(trimmed(part)).value_or(0);
        if (parts.size() > 2 || side < 1 || side > maxItems || side != std::floor(side))
            throw Error(ErrorKind::Usage, "a group size is written as 16x16 or 64x1, not \"{:.40}\"", text);
        return static_cast<int>(side);
    };
    return {sideOf(parts.front()), parts.size() > 1 ? sideOf(parts.back()) : 1};
}

std::string kernelPathOf(const Step& step)
{
    return isKernelStep(step) && step.settings.has(kernelFile.name) ? formatValue(step.settings.valueOf(kernelFile))
                                                                    : "";
}

Step kernelStepFor(const std::string& path)
{
    Step step{&operationNamed("kernel").info};
    step.settings.set(kernelFile, FileName{path});
    return step;
}

Operation kernelOperation()
{
    return {.info = {.name = "kernel",
                     .label = "Your kernel",
                     .summary =
                         "Runs your own OpenCL C once for each pixel of each channel. Each further argument is a "
                         "setting of its name, and define.NAME sets a macro.",
                     .settings = {kernelFile, kernelName, kernelGroup, kernelIsTrusted, kernelTimeLimit},
                     .takesArguments = true},
            .record = record,
            .footprint = [](const Settings&, Shape) { return Footprint{.needsFullImage = true}; },
            .spatialEffect = SpatialEffect::PositionDependent};
}

} // namespace ocellus::ops
