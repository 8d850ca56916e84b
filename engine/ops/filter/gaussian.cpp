#include "engine/ops/common/planes.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

constexpr RealParameter sigma{.name = "sigma",
                              .label = "Sigma",
                              .range = {0.1, 200},
                              .defaultValue = 2,
                              .unit = "px",
                              .help = "Width of the blur"};

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const opencl::DeviceImage output = recorder.image(input.shape);
    convolve(recorder, input, output, gaussianFactors(settings[sigma]), settings[borderSetting]);
    return output;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    const int side = 2 * gaussianRadius(settings[sigma]) + 1;
    return footprintOf({side, side}, settings[borderSetting]);
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const SeparableWeights factors = gaussianFactors(settings[sigma]);
    const Border border = settings[borderSetting];
    return {reference::convolve(reference::convolve(input, factors.column, border), factors.row, border)};
}

constexpr AutoParameter sigmaZ{.name = "sigma-z",
                               .label = "Sigma Z",
                               .range = {0.1, 200},
                               .initialValue = 2,
                               .unit = "slices",
                               .help =
                                   "When automatic, sigma converted to slices by the pixel size and the slice spacing"};

double sigmaInSlices(const Settings& settings, const std::optional<PixelSize>& size)
{
    const double aspect = size && size->z.value_or(0) > 0 ? size->x / *size->z : 1;
    return settings[sigmaZ].value_or(std::min(settings[sigma] * aspect, sigmaZ.range.max));
}

/// A narrow blur is applied to all slices in one launch. A wide one is applied to each slice on its own, since a
/// block's halo would need too much memory.
bool isNarrow(const Settings& settings)
{
    constexpr double maxSigma = 4;
    return !std::holds_alternative<Length>(settings.valueOf(sigma)) && settings[sigma] <= maxSigma;
}

/// Planar channels of the same samples, in another shape.
opencl::DeviceImage reshaped(opencl::DeviceImage image, Shape shape)
{
    image.shape = shape;
    return image;
}

opencl::DeviceImage recordBlock(opencl::Recorder& recorder, const Settings& settings, Shape slice, const Matrix& taps,
                                const opencl::DeviceImage& rows)
{
    const auto [samples, depth] = rows.shape.size();
    const int height = samples / (slice.width * slice.channels);
    const opencl::DeviceImage planes =
        splitChannels(recorder, reshaped(rows, {slice.width, height * depth, slice.channels}));
    const opencl::DeviceImage flat =
        record(recorder, settings, reshaped(planes, {slice.width, height, depth * slice.channels}));
    const opencl::DeviceImage output = recorder.image({slice.width * height, depth, slice.channels});
    convolve(recorder, reshaped(flat, output.shape), output, taps, settings[borderSetting]);
    return reshaped(joinChannels(recorder, reshaped(output, planes.shape)), rows.shape);
}

VolumePass acrossSlices(const Settings& settings, const VolumeFormat& input)
{
    const Matrix taps = gaussianFactors(sigmaInSlices(settings, input.pixelSize)).column;
    const Border border = settings[borderSetting];
    return {.output = {{input.slice.shape}, input.depth, input.pixelSize},
            .outputRows = input.asRows().shape.size(),
            .footprint = !settings.scene.wasRunOnSlices ? input.footprintOfBlocks(gaussianRadius(settings[sigma]),
                                                                                  taps.rows / 2, border == Border::Wrap)
                                                        : footprintOf({1, taps.rows}, border),
            .record =
                [=](opencl::Recorder& recorder, const opencl::DeviceImage& rows) {
                    if (!settings.scene.wasRunOnSlices)
                        return recordBlock(recorder, settings, input.slice.shape, taps, rows);
                    const opencl::DeviceImage output = recorder.image(rows.shape);
                    convolve(recorder, rows, output, taps, border);
                    return output;
                },
            .automatic = settings[sigmaZ]
                             ? std::vector<AutomaticValue>()
                             : std::vector<AutomaticValue>{{sigmaZ.name, sigmaInSlices(settings, input.pixelSize)}}};
}

std::vector<Image> cpuReferenceAcrossSlices(const Settings& settings, std::span<const Image> slices,
                                            const std::optional<PixelSize>& size)
{
    const Shape shape = slices.front().shape();
    Image rows({static_cast<int>(shape.samples()), static_cast<int>(slices.size())}, SampleType::Float32);
    for (std::size_t z = 0; z < slices.size(); ++z)
        std::ranges::copy(slices[z].as(SampleType::Float32).samples<float>(),
                          &rows.samples<float>()[z * shape.samples()]);
    rows = reference::convolve(rows, gaussianFactors(sigmaInSlices(settings, size)).column, settings[borderSetting]);
    std::vector<Image> blurred(slices.size());
    for (std::size_t z = 0; z < slices.size(); ++z) {
        blurred[z] = Image(shape, SampleType::Float32);
        std::ranges::copy(rows.samples<float>().subspan(z * shape.samples(), shape.samples()),
                          blurred[z].samples<float>().begin());
    }
    return blurred;
}

} // namespace

Operation gaussian3dOperation()
{
    return {.info = {.name = "gaussian-3d",
                     .label = "3D Gaussian blur",
                     .summary = "Smooths a volume equally far in all directions. With no slice spacing known, voxels "
                                "are assumed to be cubes.",
                     .role = OperationInfo::Role::Volume,
                     .settings = {sigma, sigmaZ, borderSetting}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .acrossSlices = acrossSlices,
            .referenceOfVolume = cpuReferenceAcrossSlices,
            .needsOnlyVolumePass = isNarrow};
}

Operation gaussianOperation()
{
    return {{.name = "gaussian",
             .label = "Gaussian blur",
             .summary = "Smooths out noise. The same as scipy.ndimage.gaussian_filter, truncated at 4 sigma.",
             .settings = {sigma, borderSetting}},
            record,
            cpuReference,
            footprint};
}

} // namespace ocellus::ops
