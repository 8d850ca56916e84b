#include "engine/base/error.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/filter/fourier.h"
#include "engine/ops/filter/presets.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

Matrix weightsOf(const Settings& settings);

constexpr MatrixParameter weights{.name = "weights",
                                  .label = "Weights",
                                  .help = "Your own weights in place of a preset: numbers, or a text or .npy file",
                                  .start = weightsOf};

constexpr ChoiceParameter<Preset> preset{
    .name = "preset",
    .label = "Preset",
    .options = presetNames,
    .defaultValue = Preset::Sharpen,
    .help = "Ready-made weights",
    .relevant = [](const Settings& settings) { return !settings.has(weights.name); }};

template <Preset... Presets>
bool presetIs(const Settings& settings)
{
    return preset.relevant(settings) && ((settings[preset] == Presets) || ...);
}

constexpr IntParameter size{.name = "size",
                            .label = "Size",
                            .range = {1, 255},
                            .defaultValue = 9,
                            .unit = "px",
                            .help = "Width of the box or disc, or length of the motion",
                            .relevant = presetIs<Preset::Box, Preset::Motion, Preset::Disc>};

constexpr RealParameter angle{.name = "angle",
                              .label = "Angle",
                              .range = {-180, 180},
                              .defaultValue = 0,
                              .unit = "°",
                              .help = "Direction of the motion",
                              .relevant = presetIs<Preset::Motion>};

constexpr BoolParameter normalise{
    .name = "normalise", .label = "Normalise", .defaultValue = false, .help = "Scale the weights to sum to one"};

enum class Method { Auto, Direct, Fourier };
constexpr std::array<std::string_view, 3> methodNames{"auto", "direct", "fourier"};
constexpr ChoiceParameter<Method> method{
    .name = "method",
    .label = "Method",
    .options = methodNames,
    .defaultValue = Method::Auto,
    .help = "Direct convolution is faster for small weights, and the FFT for large ones"};

Matrix weightsOf(const Settings& settings)
{
    const Matrix* given = settings[weights];
    return given ? *given : presetWeights(settings[preset], settings[size], settings[angle]);
}

Matrix finalWeightsOf(const Settings& settings)
{
    return settings[normalise] ? normalised(weightsOf(settings)) : weightsOf(settings);
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const Matrix matrix = finalWeightsOf(settings);
    const opencl::DeviceImage output = recorder.image(input.shape);

    // A second pass through memory costs about as much as this many weights.
    constexpr int costOfPass = 24;
    const bool isSeparableFaster = matrix.rows * matrix.columns > matrix.rows + matrix.columns + costOfPass;
    const std::optional<SeparableWeights> factors = isSeparableFaster ? separate(matrix) : std::nullopt;
    const Size extent{matrix.columns, matrix.rows};
    if (settings[method] == Method::Fourier && std::max(extent.width, extent.height) > maxFftWeightsSize)
        throw Error(ErrorKind::Usage, "method=fourier takes weights of at most {} on a side", maxFftWeightsSize);
    if (settings[method] == Method::Fourier ||
        (settings[method] == Method::Auto && !factors && isFftFaster(recorder.tile(), extent)))
        convolveFft(recorder, input, output, matrix, settings[borderSetting]);
    else if (factors)
        convolve(recorder, input, output, *factors, settings[borderSetting]);
    else
        convolve(recorder, input, output, matrix, settings[borderSetting]);
    return output;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    const Matrix matrix = weightsOf(settings);
    return footprintOf({matrix.columns, matrix.rows}, settings[borderSetting]);
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    return {reference::convolve(input, finalWeightsOf(settings), settings[borderSetting])};
}

} // namespace

Operation convolveOperation()
{
    return {{.name = "convolve",
             .label = "Convolve",
             .summary = "Filters with a preset or with your own weights. The same as scipy.ndimage.convolve.",
             .settings = {preset, size, angle, weights, normalise, borderSetting, method}},
            record,
            cpuReference,
            footprint};
}

} // namespace ocellus::ops
