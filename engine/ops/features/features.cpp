#include "engine/ops/features/features.h"

#include "engine/core/error.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"
#include "kernels/features/surf_rules.h"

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

struct Integral {
    Buffer<std::uint32_t> sums;
    Buffer<float> variance;
    int width, height;
};

Integral integrate(Recorder& recorder, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const Program program = recorder.program("features/integral.cl", {sampleDefine(input.type)});
    const Buffer<std::uint32_t> extremes = findExtremes(recorder, input);

    const auto sums = recorder.buffer<std::uint32_t>(Shape{width + 1, height + 1}.pixels());
    const auto rowMoments = recorder.buffer<std::array<std::uint64_t, 2>>(height);
    recorder.launch(program, "sumRows", program.groups(height), input, width, height, channels, extremes, sums,
                    rowMoments);

    const int bands = partsOf(height, program.shape("BAND"));
    const auto bandSums = recorder.buffer<std::uint32_t>(Shape{width + 1, bands}.pixels());
    recorder.launch(program, "sumBands", program.plane(width + 1, bands), sums, width, height, bandSums);
    recorder.launch(program, "sumColumns", program.plane(width + 1, bands), sums, width, height, bandSums);

    const auto variance = recorder.buffer<float>(1);
    recorder.launch(program, "findVariance", program.groups(1), rowMoments, width, height, variance);
    return {sums, variance, width, height};
}

DeviceList<Keypoint> detect(Recorder& recorder, const Integral& integral, const FeatureSearch& search)
{
    const auto [sums, variance, width, height] = integral;
    const std::size_t pixels = Shape{width, height}.pixels();
    const Program program = recorder.program("features/hessian.cl");
    const auto responses = recorder.buffer<float>(pixels * Layers);
    constexpr std::size_t usualPixelsPerKeypoint = 80;
    const RankedList<Keypoint> maxima(recorder, pixels / usualPixelsPerKeypoint);
    for (int octave = 0; octave < search.octaves; ++octave) {
        const int columns = partsOf(width, 1 << octave);
        const int rows = partsOf(height, 1 << octave);
        const Grid grid = program.plane(columns, rows);
        recorder.launch(program, "respond", grid, sums, width, height, variance, octave, columns, rows, responses);
        recorder.launch(program, "findMaxima", grid, responses, width, height, octave, columns, rows, search.threshold,
                        recorder.counts(), maxima.list, maxima.keys);
    }
    return strongestFirst(recorder, maxima, search.most);
}

void describe(Recorder& recorder, const Integral& integral, const DeviceList<Keypoint>& keypoints,
              const FeatureSearch& search)
{
    using Descriptor = std::array<float, DescriptorLength>;
    const auto [sums, variance, width, height] = integral;
    const Program program = recorder.program("features/describe.cl");
    const Grid grid = program.groupsOver(keypoints.info.capacity);
    if (search.descriptor == DescriptorKind::Surf)
        recorder.launch(program, "orient", grid, sums, width, height, recorder.counts(), keypoints);
    const auto descriptors = recorder.listBeside<Descriptor>(keypoints.info);
    recorder.launch(program, "describe", grid, sums, width, height, recorder.counts(), keypoints, descriptors.items);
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
            expect};
}

} // namespace ocellus
