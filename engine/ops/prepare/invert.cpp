#include "engine/data/opencv_view.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace ocellus::ops {
namespace {

/// Set by adapt(), for an input of floats.
constexpr AutoParameter white{.name = "white", .range = {-1e39, 1e39}};

/// None for floats, which have no fixed maximum.
std::optional<float> whiteOfType(SampleType type)
{
    if (type == SampleType::Float32)
        return std::nullopt;
    return type == SampleType::UInt8 ? 255 : 65535;
}

/// For floats, min + max, so that inverting swaps the two. Hot pixels are ignored, since a huge white level would round
/// away all other values.
double whiteOf(const Image& image)
{
    if (const std::optional<float> ofType = whiteOfType(image.type()))
        return *ofType;
    const std::span<const float> samples = image.samples<float>();
    constexpr std::size_t sampled = 4093; // A prime, so that the samples do not line up in a column
    std::vector<float> some;
    for (std::size_t i = 0; i < sampled; ++i) {
        if (const float value = samples[i * samples.size() / sampled]; std::isfinite(value))
            some.push_back(value);
    }
    if (some.empty())
        return 0;
    std::ranges::sort(some);
    float min = some[some.size() / 100];
    float max = some[some.size() - 1 - some.size() / 100];
    constexpr float outlierToRange = 100;
    const float margin = max > min ? outlierToRange * (max - min) : std::numeric_limits<float>::max() / 2;
    const float low = min - margin;
    const float high = max + margin;
    for (const float value : samples) {
        min = value >= low && value < min ? value : min;
        max = value <= high && value > max ? value : max;
    }
    return double{min} + max;
}

/// A blur converts integers to floats. Taking the white level from before it makes the two steps commute.
void adapt(Settings& settings, const Upstream& upstream)
{
    const bool followsMask = std::ranges::any_of(
        upstream.steps, [](const Step& step) { return step.enabled && operationOf(step).makesMask; });
    const std::optional<float> ofType = whiteOfType(followsMask ? SampleType::UInt8 : upstream.sourceType);
    settings.set(white, ofType ? *ofType : whiteOf(upstream.firstFrame));
}

float whiteFor(const Settings& settings, SampleType type)
{
    return whiteOfType(type).value_or(static_cast<float>(settings[white].value_or(0)));
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const Size size{input.shape.width, input.shape.height * input.shape.channels};
    const opencl::DeviceImage output = recorder.image(input.shape, input.type);
    const opencl::Program program = recorder.program("prepare/pointwise.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "subtractFrom", program.strips(size), input, output, size, whiteFor(settings, input.type));
    return output;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const double level = settings[white] ? whiteFor(settings, input.type()) : whiteOf(input);
    const Image inverted = input.clone();
    cv::Mat samples = asMat(inverted).reshape(1);
    cv::subtract(level, samples, samples);
    return {inverted};
}

} // namespace

Operation invertOperation()
{
    return {.info = {.name = "invert",
                     .label = "Invert",
                     .summary = "Swaps dark and bright: 255 or 65535 minus each value, by the source's bit depth, also "
                                "after a blur. A source of floats is mirrored within the range of its first frame."},
            .record = record,
            .reference = cpuReference,
            .adapt = adapt,
            .readsFirstFrame = true};
}

} // namespace ocellus::ops
