#include "engine/base/error.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/common/channels.h"

#include <cmath>

namespace ocellus::ops {
namespace {

/// The numbers are those in kernels/prepare/combine.cl.
enum class Arithmetic : std::int32_t { Subtract, Add, Multiply, Divide, Min, Max };
constexpr std::array<std::string_view, 6> arithmeticNames{"subtract", "add", "multiply", "divide", "min", "max"};

constexpr IntParameter otherStep{
    .name = "with",
    .label = "With step",
    .range = {0, 1000},
    .defaultValue = 0,
    .help = "The earlier step whose output is the other image, counting from 1; 0 is the frame before any step"};
constexpr ChoiceParameter<Arithmetic> arithmetic{
    .name = "by",
    .label = "Operation",
    .options = arithmeticNames,
    .defaultValue = Arithmetic::Subtract,
    .help = "The other image comes first: subtract gives the other image minus this step's input"};

constexpr AutoParameter otherChannel{.name = "with-channel",
                                     .label = "With channel",
                                     .range = channelSetting.range,
                                     .initialValue = 0,
                                     .help = "The other image's channel, counting from 0; all when automatic",
                                     .isInteger = true};

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::DeviceImage other = recorder.furtherInput();
    const ChannelRange own = chosenChannels(settings, channels);
    const ChannelRange others = chosenChannels(settings, other.shape.channels, otherChannel);
    if (others.count() != own.count() && std::min(others.count(), own.count()) > 1)
        throw Error(ErrorKind::Usage, "one image has {} channels, and the other {}", others.count(), own.count());

    const opencl::DeviceImage output = recorder.image({width, height, std::max(own.count(), others.count())});
    const opencl::Program program = recorder.program(
        "prepare/combine.cl", {opencl::sampleDefine(input.type), {"OTHER", opencl::sampleDefine(other.type).text}});
    recorder.launch(program, "combine", program.strips(input.shape.size(), output.shape.channels), other,
                    other.shape.channels, others, input, own, input.shape.size(), settings[arithmetic], output);
    return output;
}

Image referenceOfPair(const Settings& settings, const Image& input, const Image& other)
{
    const auto [width, height, channels] = input.shape();
    const ChannelRange own = chosenChannels(settings, channels);
    const ChannelRange others = chosenChannels(settings, other.shape().channels, otherChannel);
    Image output({width, height, std::max(own.count(), others.count())}, SampleType::Float32);
    auto next = output.samples<float>().begin();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (int channel = 0; channel < output.shape().channels; ++channel) {
                const double a = other.at(x, y, others.first + channel % others.count());
                const double b = input.at(x, y, own.first + channel % own.count());
                const std::array results{a - b, a + b, a * b, b == 0 ? NAN : a / b, std::min(a, b), std::max(a, b)};
                *next++ = std::isnan(a) || std::isnan(b)
                              ? NAN
                              : static_cast<float>(results.at(static_cast<std::size_t>(settings[arithmetic])));
            }
        }
    }
    return output;
}

} // namespace

Operation combineOperation()
{
    return {.info = {.name = "combine",
                     .label = "Combine",
                     .summary = "Does arithmetic between an earlier step's output and this step's input, pixel by "
                                "pixel, or between two of their channels. A division by zero gives a missing value.",
                     .settings = {otherStep, arithmetic, otherChannel, channelSetting},
                     .furtherInput = &otherStep},
            .record = record,
            .reference = [](const Settings& settings,
                            const Image& input) { return ReferenceResult{referenceOfPair(settings, input, input)}; },
            .referenceOfPair = referenceOfPair};
}

} // namespace ocellus::ops
