#include "engine/ops/operation.h"
#include "engine/ops/restore/deconvolution.h"
#include "engine/ops/restore/psf_settings.h"

namespace ocellus::ops {
namespace {

using Method = Deconvolution::Method;

constexpr std::array<std::string_view, 3> methodNames{"regularised", "plain", "wiener"};
constexpr ChoiceParameter<Method> method{
    .name = "method",
    .label = "Method",
    .options = methodNames,
    .defaultValue = Method::Regularised,
    .help = "Accelerated Richardson-Lucy with total variation; the textbook Richardson-Lucy; or a quick Wiener filter"};
constexpr int plainRounds = 20;
constexpr AutoParameter iterations{
    .name = "iterations",
    .label = "Iterations",
    .range = {1, 2000},
    .initialValue = plainRounds,
    .help = "When automatic, more the less noisy the image is; 20 for the plain method",
    .relevant = [](const Settings& settings) { return settings[method] != Method::Wiener; },
    .isInteger = true};

bool isNotPlain(const Settings& settings)
{
    return settings[method] != Method::Plain;
}

constexpr AutoParameter smoothing{
    .name = "smoothing",
    .label = "Smoothing",
    .range = {0, 100},
    .initialValue = 0.005,
    .help = "The weight of the regularisation, up to 0.1 for Richardson-Lucy; it follows the noise when automatic",
    .relevant = isNotPlain};
constexpr AutoParameter offset{
    .name = "offset",
    .label = "Offset",
    .range = {0, 1e9},
    .initialValue = 100,
    .help = "The camera's offset, or another background that is not blurred; measured when automatic",
    .relevant = isNotPlain};

enum class Edge { Open, Wrap };
constexpr std::array<std::string_view, 2> edgeNames{"open", "wrap"};
constexpr ChoiceParameter<Edge> border{.name = "border",
                                       .label = "Border",
                                       .options = edgeNames,
                                       .defaultValue = Edge::Open,
                                       .help = "Whether the scene goes on past the image's edge, or repeats"};

enum class View { Result, Psf };
constexpr std::array<std::string_view, 2> viewNames{"picture", "psf"};
constexpr ChoiceParameter<View> show{
    .name = "show",
    .label = "Show",
    .options = viewNames,
    .defaultValue = View::Result,
    .help = "In place of the result, output the point spread function, in the middle and with a peak of 255"};

Deconvolution deconvolutionOf(const Settings& settings, std::vector<Psf> psfs, int slices)
{
    constexpr double maxStableSmoothing = 0.1;
    const double given = settings[smoothing].value_or(-1);
    const double spacing = settings.scene.pixelSize ? settings.scene.pixelSize->sliceSpacing() : 1;
    return {{settings[method], static_cast<int>(settings[iterations].value_or(isNotPlain(settings) ? -1 : plainRounds)),
             static_cast<float>(settings[method] == Method::Wiener ? given : std::min(given, maxStableSmoothing)),
             static_cast<float>(settings[offset].value_or(-1))},
            std::move(psfs),
            settings[border] == Edge::Wrap,
            slices == 1 ? 0 : static_cast<float>(std::min(1 / spacing, 1.0))};
}

Deconvolution deconvolutionOf(const Settings& settings, int channels, int slices)
{
    return deconvolutionOf(settings, psfsFor(settings, channels, slices).psfs, slices);
}

std::vector<AutomaticValue> automaticValuesOf(const Settings& settings, const DeconvolutionLevels& levels)
{
    std::vector<AutomaticValue> chosen;
    for (const auto& [setting, value] : {std::pair<const AutoParameter*, double>(&iterations, levels.rounds),
                                         {&smoothing, levels.smoothing},
                                         {&offset, levels.offset}}) {
        if (!settings[*setting] && setting->relevant(settings))
            chosen.push_back({setting->name, value});
    }
    return chosen;
}

opencl::DeviceImage recordBlock(opencl::Recorder& recorder, const Settings& settings, const Deconvolution& how,
                                const Block& block, const opencl::DeviceImage& input)
{
    const opencl::DeviceImage output = recorder.image(input.shape);
    if (settings[show] == View::Psf) {
        showPsfs(recorder, how, block, output);
        return output;
    }
    for (const opencl::Buffer<DeconvolutionLevels> levels : deconvolve(recorder, how, block, input, output)) {
        recorder.readBack(levels, 1, [settings](std::span<const DeconvolutionLevels> found, Detections& detections) {
            std::ranges::copy(automaticValuesOf(settings, found.front()), std::back_inserter(detections.automatic));
        });
    }
    return output;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [size, area, core, step, isWhole] = recorder.tile();
    const Block block{{area.width(), area.height(), 1},      {area.left, area.top, 0},     {core.left, core.top, 0},
                      {core.right, core.bottom, 1},          {size.width, size.height, 1}, 1,
                      static_cast<int>(input.shape.pixels())};
    const ChosenPsfs chosen = psfsFor(settings, input.shape.channels, 1);
    for (const AutomaticValue& value : chosen.automatic)
        recorder.reportAutomatic(value.setting, value.value, value.option);
    return recordBlock(recorder, settings, deconvolutionOf(settings, chosen.psfs, 1), block, input);
}

Footprint footprint(const Settings& settings, Shape input)
{
    const Triple halo = deconvolutionOf(settings, input.channels, 1).halo();
    return {.halo = {halo[0], halo[1]}, .wraps = settings[border] == Edge::Wrap};
}

VolumePass acrossSlices(const Settings& settings, const VolumeFormat& input)
{
    const Shape slice = input.slice.shape;
    const ChosenPsfs chosen = psfsFor(settings, slice.channels, input.depth);
    const Deconvolution how = deconvolutionOf(settings, chosen.psfs, input.depth);
    return {.output = {{slice}, input.depth, input.pixelSize},
            .outputRows = input.asRows().shape.size(),
            .footprint = input.footprintOfBlocks(how.halo()[1], how.halo()[2], how.wraps),
            .record =
                [=](opencl::Recorder& recorder, const opencl::DeviceImage& rows) {
                    const auto [size, area, core, step, isWhole] = recorder.tile();
                    const int row = slice.width * slice.channels;
                    const Block block{{slice.width, area.width() / row, area.height()},
                                      {0, area.left / row, area.top},
                                      {0, core.left / row, core.top},
                                      {slice.width, core.right / row, core.bottom},
                                      {slice.width, slice.height, size.height},
                                      slice.channels,
                                      1};
                    return recordBlock(recorder, settings, how, block, rows);
                },
            .automatic = chosen.automatic};
}

std::vector<Image> cpuReferenceOfVolume(const Settings& settings, std::span<const Image> slices,
                                        const std::optional<PixelSize>& /*size*/)
{
    const Shape shape = slices.front().shape();
    const auto depth = static_cast<int>(slices.size());
    const Deconvolution how = deconvolutionOf(settings, shape.channels, depth);
    if (settings[show] == View::Result)
        return reference::deconvolve(how, slices);
    std::vector<Image> shown;
    for (int z = 0; z < depth; ++z) {
        const std::span samples = shown.emplace_back(shape, SampleType::Float32).samples<float>();
        for (int channel = 0; channel < shape.channels; ++channel) {
            const Psf& psf = how.psfs[channel];
            const float gain = UINT8_MAX / std::ranges::max(psf.values);
            for (int i = 0; i < shape.width * shape.height; ++i)
                samples[i * shape.channels + channel] =
                    gain * psf.at(i % shape.width - shape.width / 2, i / shape.width - shape.height / 2, z - depth / 2);
        }
    }
    return shown;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    return {cpuReferenceOfVolume(settings, std::span(&input, 1), {}).front()};
}

} // namespace

Operation deconvolveOperation()
{
    std::vector<Setting> settings = psfSettings();
    settings.insert(settings.end(), {method, iterations, smoothing, offset, border, show});
    return {.info = {.name = "deconvolve",
                     .label = "Deconvolve",
                     .summary = "Undoes a known blur, and keeps the total intensity. After a volume step it works in "
                                "three dimensions.",
                     .settings = settings},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .acrossSlices = acrossSlices,
            .referenceOfVolume = cpuReferenceOfVolume,
            // Each round amplifies the rounding errors of the one before.
            .tolerance = {.error = 3e-4},
            .spatialEffect = SpatialEffect::PositionDependent,
            .needsOnlyVolumePass = [](const Settings& /*settings*/) { return true; },
            .usesOptics = true,
            .isSlow = true};
}

} // namespace ocellus::ops
