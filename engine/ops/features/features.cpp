#include "engine/ops/features/features.h"

#include "engine/core/error.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"
#include "kernels/features/surf_rules.h"

#include <numbers>

namespace ocellus {
namespace {

constexpr Real threshold{.name = "threshold",
                         .label = "Least response",
                         .range = {0, 1},
                         .fallback = 0.002,
                         .help = "How strong a blob must be, relative to the picture's variance"};
constexpr Integer most{
    .name = "max", .label = "At most", .range = {1, 1000000}, .fallback = 100000, .help = "How many keypoints to keep"};
constexpr Integer octaves{.name = "octaves",
                          .label = "Octaves",
                          .range = {1, MostOctaves},
                          .fallback = MostOctaves,
                          .help = "How many doublings of size to search"};
constexpr std::array<std::string_view, 3> descriptorNames{"surf", "upright", "none"};
constexpr Choice<DescriptorKind> descriptor{
    .name = "descriptor",
    .label = "Descriptor",
    .options = descriptorNames,
    .fallback = DescriptorKind::Surf,
    .help = "64 numbers that turn with the keypoint, the same without turning, or only places and sizes"};
constexpr Flag exportDescriptors{.name = "export-descriptors",
                                 .label = "Export descriptors",
                                 .fallback = false,
                                 .help = "Write each keypoint's descriptor into JSON results"};

FeatureSearch searchOf(const Settings& settings)
{
    return {settings[octaves], static_cast<float>(settings[threshold]), settings[most], settings[descriptor],
            settings[exportDescriptors]};
}

void checkTogether(const Settings& settings)
{
    if (settings[exportDescriptors] && settings[descriptor] == DescriptorKind::None)
        throw Error(Fault::Usage, "export-descriptors cannot be true when descriptor is none");
}

/// Of the tile's area.
struct Integral {
    Buffer<std::uint32_t> sums;
    Buffer<float> variance; ///< Of the whole picture
};

Integral integrate(Recorder& recorder, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const Tile& tile = recorder.tile();
    const Program program = recorder.program("features/integral.cl", {sampleDefine(input.type)});
    const Buffer<std::uint32_t> extremes = findExtremes(recorder, input);

    using Moments = std::array<std::uint64_t, 2>;
    const auto sums = recorder.tileBuffer<std::uint32_t>(Shape{width + 1, height + 1}.pixels());
    const auto rowMoments = recorder.tileBuffer<Moments>(height);
    recorder.launch(program, "sumRows", program.groups(height), input, tile.area, channels, tile.core, extremes, sums,
                    rowMoments);
    const auto variance = recorder.buffer<float>(1);
    recorder.survey(program, "findVariance", program.groups(1), rowMoments, height, tile.core, tile.picture,
                    recorder.buffer<Moments>(1), variance);
    recorder.endPass();

    const int bands = partsOf(height, program.shape("BAND"));
    const auto bandSums = recorder.tileBuffer<std::uint32_t>(Shape{width + 1, bands}.pixels());
    recorder.launch(program, "sumBands", program.plane(width + 1, bands), sums, width, height, bandSums);
    recorder.launch(program, "sumColumns", program.plane(width + 1, bands), sums, width, height, bandSums);
    return {sums, variance};
}

/// The places of an octave's grid that lie in the core, and so many more round them.
Box placesIn(const Box& core, int octave, int margin)
{
    return {(core.left >> octave) - margin, (core.top >> octave) - margin, partsOf(core.right, 1 << octave) + margin,
            partsOf(core.bottom, 1 << octave) + margin};
}

DeviceList<Keypoint> detect(Recorder& recorder, const Integral& integral, const FeatureSearch& search)
{
    const Tile& tile = recorder.tile();
    const Program program = recorder.program("features/hessian.cl");
    const Size finest = placesIn(tile.core, 0, 1).size();
    const auto responses = recorder.tileBuffer<float>(Shape{finest.width, finest.height}.pixels() * Layers);
    constexpr std::size_t usualPixelsPerKeypoint = 80;
    const RankedList<Keypoint> maxima(recorder, recorder.oneIn(usualPixelsPerKeypoint));
    for (int octave = 0; octave < search.octaves; ++octave) {
        const Box places = placesIn(tile.core, octave, 1);
        const Grid grid = program.plane(places.width(), places.height());
        recorder.survey(program, "respond", grid, integral.sums, tile.area, integral.variance, octave, places,
                        responses);
        recorder.survey(program, "findMaxima", grid, responses, tile.picture, octave, places, search.threshold,
                        recorder.counts(), maxima.list, maxima.keys);
    }
    recorder.endPass();
    return strongestFirst(recorder, maxima, search.most);
}

void describe(Recorder& recorder, const Integral& integral, const DeviceList<Keypoint>& keypoints,
              const FeatureSearch& search)
{
    using Descriptor = std::array<float, DescriptorLength>;
    const Tile& tile = recorder.tile();
    const Program program = recorder.program("features/describe.cl");
    const Grid grid = program.groupsOver(keypoints.info.capacity);
    if (search.descriptor == DescriptorKind::Surf)
        recorder.survey(program, "orient", grid, integral.sums, tile.area, tile.core, recorder.counts(), keypoints);
    if (!search.exportsDescriptors && !tile.isOnly)
        return; // Nothing would read them, and memory is short.
    const auto descriptors = recorder.listBeside<Descriptor>(keypoints.info);
    recorder.survey(program, "describe", grid, integral.sums, tile.area, tile.core, recorder.counts(), keypoints,
                    descriptors.items);
    if (!search.exportsDescriptors)
        return;
    recorder.report(descriptors, [](std::span<const Descriptor> vectors, Findings& findings) {
        findings.descriptors.length = DescriptorLength;
        for (const Descriptor& vector : vectors)
            findings.descriptors.values.insert(findings.descriptors.values.end(), vector.begin(), vector.end());
    });
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const FeatureSearch search = searchOf(settings);
    const Integral integral = integrate(recorder, input);
    const DeviceList<Keypoint> keypoints = detect(recorder, integral, search);
    if (search.descriptor != DescriptorKind::None)
        describe(recorder, integral, keypoints, search);
    recorder.report(keypoints);
    return input;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    const int step = 1 << (settings[octaves] - 1);
    const int largestFilter = 3 * (1 + 2 * Layers * step);
    if (settings[descriptor] == DescriptorKind::None)
        return Footprint::around(largestFilter / 2 + step + 1, step);
    // From the keypoint to the far side of the wavelet in the corner of its turned patch.
    const double patchReach = scalePerSize * largestFilter * ((PatchSamples - 1) / std::numbers::sqrt2 + 1);
    return Footprint::around(static_cast<int>(patchReach) + step + 3, step);
}

Expectation expect(const Settings& settings, const Image& input)
{
    return {.findings = reference::findFeatures(input, searchOf(settings))};
}

} // namespace

Operation featuresOperation()
{
    return {{.name = "features",
             .label = "Features",
             .summary = "Finds SURF keypoints with their size, angle and descriptor, strongest first.",
             .role = OperationInfo::Role::Detector,
             .settings = {threshold, most, octaves, descriptor, exportDescriptors},
             .checkTogether = checkTogether},
            record,
            expect,
            footprint};
}

} // namespace ocellus
