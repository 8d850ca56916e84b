#include "engine/ops/probe/limits.h"

#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

/// Close enough to one that every iteration affects the result.
constexpr float probeFactor = 0.999F;

template <typename... More>
opencl::DeviceImage launchProbe(opencl::Recorder& recorder, std::string_view kernel, const opencl::DeviceImage& input,
                                More... more)
{
    const opencl::Program program = recorder.program("probe/limits.cl");
    const auto vectors = static_cast<int>(input.shape.samples() / program.parameter("LANES"));
    const opencl::DeviceImage output = recorder.image(input.shape);
    recorder.launch(program, kernel,
                    program.groups(ceilDiv(vectors, program.parameter("GROUP") * program.parameter("DEPTH"))), input,
                    output, vectors, more...);
    return output;
}

ReferenceResult cpuReferenceRounds(const Settings& /*settings*/, const Image& input)
{
    Image output(input.shape(), SampleType::Float32);
    std::ranges::transform(input.samples<float>(), output.samples<float>().begin(), [](double value) {
        for (int round = 0; round < probeRounds; ++round)
            value = value * probeFactor + probeFactor;
        return static_cast<float>(value);
    });
    return {output};
}

} // namespace

Operation copyOperation()
{
    return {.info = {.name = "copy"},
            .record = [](opencl::Recorder& recorder, const Settings&,
                         const opencl::DeviceImage& input) { return launchProbe(recorder, "copyAll", input); },
            .reference = [](const Settings&, const Image& input) { return ReferenceResult{input}; },
            .isListed = false};
}

Operation multiplyAddOperation()
{
    return {.info = {.name = "multiply-add"},
            .record =
                [](opencl::Recorder& recorder, const Settings&, const opencl::DeviceImage& input) {
                    return launchProbe(recorder, "multiplyAdd", input, probeRounds, probeFactor);
                },
            .reference = cpuReferenceRounds,
            .isListed = false};
}

} // namespace ocellus::ops
