#include "engine/ops/particles/spot_filter.h"
#include "kernels/particles/spot_constants.h"

namespace ocellus::ops {
namespace {

using namespace particles;

constexpr Layer spotLayer{"spots", "spot", 0xFF6EC7};
constexpr Field radiusField{"radius", Role::Radius, Dimension::Length};
constexpr Field contrastField{"contrast", Role::Averaged};
constexpr std::array spotFields{fields::x, fields::y, radiusField, contrastField};
constexpr std::array volumeSpotFields{fields::x, fields::y, fields::z, radiusField, contrastField};
constexpr Schema spotSchema{spotLayer, ShapeKind::Circle, spotFields};
constexpr Schema volumeSpotSchema{spotLayer, ShapeKind::Circle, volumeSpotFields};

constexpr RealParameter diameter{.name = "diameter",
                                 .label = "Diameter",
                                 .range = {2, 100},
                                 .defaultValue = 5,
                                 .unit = "px",
                                 .help =
                                     "About how wide a spot looks. Spots of half or twice that width are found too"};
constexpr AutoParameter minContrast{
    .name = "min-contrast",
    .label = "Min contrast",
    .range = {0, 1e9},
    .initialValue = 10,
    .help = "A spot's height above its surroundings, in the image's units; just above the noise when automatic"};
constexpr ChoiceParameter<Polarity> polarity{.name = "polarity",
                                             .label = "Polarity",
                                             .options = polarityNames,
                                             .defaultValue = Polarity::Auto,
                                             .help = "Whether spots are brighter or darker than their surroundings"};

/// Outside a volume, the step is given only its chosen channel.
SpotFilter filterOf(const Settings& settings, int channels, SampleType type, bool isInVolume, int depth = 1)
{
    // Lossy compression removes the noise of an 8-bit image, and leaves blobs that are a few grey levels high.
    constexpr float compressionContrast = 5;
    SpotFilter filter(settings[diameter], Spacing::of(1, settings.scene.sliceSpacing), depth > 1);
    filter.contrastFloor = type == SampleType::UInt8 ? compressionContrast : 0;
    filter.channels = isInVolume ? chosenChannels(settings, channels) : ChannelRange{0, channels};
    filter.polarity = settings[polarity];
    filter.minContrast = settings[minContrast];
    return filter;
}

/// A flat bead that is wider than expected has several maxima. Those of separate spots are at least a radius apart.
std::vector<Spot> withoutDuplicates(std::vector<Spot> spots, float sliceSpacing)
{
    constexpr float minDistanceToRadius = 0.7F;
    std::ranges::sort(spots, {}, &Spot::x);
    std::vector<bool> isDuplicate(spots.size());
    for (std::size_t i = 0; i < spots.size(); ++i) {
        const Spot& a = spots[i];
        for (std::size_t j = i + 1; j < spots.size() && spots[j].x - a.x < minDistanceToRadius * a.radius; ++j) {
            const Spot& b = spots[j];
            if (std::hypot(a.x - b.x, a.y - b.y, (a.z - b.z) * sliceSpacing) <
                minDistanceToRadius * std::min(a.radius, b.radius))
                isDuplicate[std::pair(a.contrast, b.position) < std::pair(b.contrast, a.position) ? i : j] = true;
        }
    }
    std::vector<Spot> kept;
    for (std::size_t i = 0; i < spots.size(); ++i) {
        if (!isDuplicate[i])
            kept.push_back(spots[i]);
    }
    return kept;
}

Table tableOf(const Schema& schema, std::span<const Spot> maxima, const SpotFilter& filter)
{
    std::vector<Spot> spots = withoutDuplicates({maxima.begin(), maxima.end()}, filter.spacing.z);
    std::ranges::sort(spots, {}, &Spot::position);
    Table table(schema, spots.size());
    std::ranges::transform(spots, table.edit(fields::x).begin(), &Spot::x);
    std::ranges::transform(spots, table.edit(fields::y).begin(), &Spot::y);
    if (schema.isVolumetric())
        std::ranges::transform(spots, table.edit(fields::z).begin(), &Spot::z);
    std::ranges::transform(spots, table.edit(radiusField).begin(), &Spot::radius);
    std::ranges::transform(spots, table.edit(contrastField).begin(), &Spot::contrast);
    return table;
}

void findSpots(Recorder& recorder, const Settings& settings, const Slab& slab, const Samples& samples,
               const Schema& schema)
{
    const SpotFilter filter =
        filterOf(settings, samples.layout.channels, samples.image.type, schema.isVolumetric(), slab.depth);
    const Program program = recorder.program("particles/spots.cl", {opencl::sampleDefine(samples.image.type)});
    const opencl::Grid area = slab.gridOver(program, slab.area);
    const DeviceImage plane = recorder.image(slab.areaShape());
    recorder.launch(program, "averageChannels", area, samples.image, samples.layout, filter.channels.first,
                    filter.channels.stop, slab, plane);
    const DeviceImage inner =
        blur(recorder, slab, filter.spacing, plane, filter.innerSigma, Border::Reflect, WeightsSize::Varies);
    const DeviceImage outer =
        blur(recorder, slab, filter.spacing, plane, filter.outerSigma, Border::Reflect, WeightsSize::Varies);
    const DeviceImage responses = recorder.image(slab.areaShape());
    recorder.launch(program, "subtractBlurs", area, inner, outer, slab, responses);

    // An odd stride does not stay in a few columns of the usual image sizes.
    const auto stride = static_cast<std::uint32_t>(ceilDiv<std::size_t>(slab.size().pixels(), ResponseSamples) | 1U);
    const Words histogram = recorder.filledBuffer(std::size_t{2} * LogBins, 0);
    recorder.launchReduction(program, "countResponses", program.itemsOver(slab.areaShape().samples() / stride),
                             responses, slab, stride, histogram);
    recorder.endPass();

    const auto levels = recorder.buffer<SpotLevels>(1);
    const SpotLevels given{signOf(filter.polarity),
                           static_cast<float>(filter.minContrast.value_or(-1)) * filter.gains.toSpot};
    recorder.launch(program, "findSpotLevels", program.groups(1), histogram, int{LogBins}, given,
                    filter.contrastFloor * filter.gains.toSpot, levels);
    constexpr std::size_t pixelsPerSpot = 512;
    const auto spots = recorder.list<Spot>(recorder.capacityForOneIn(pixelsPerSpot));
    recorder.launchReduction(program, "findSpots", slab.gridOver(program, slab.core), responses, inner, plane, slab,
                             recorder.constants<std::array<int, 2>>(filter.ring), filter.gains, filter.expectedRadius,
                             levels, int{!filter.minContrast}, recorder.counts(), spots);

    recorder.readBack(levels, 1, [filter](std::span<const SpotLevels> found, Detections& detections) {
        if (!filter.minContrast)
            detections.automatic.push_back({minContrast.name, found.front().minResponse / filter.gains.toSpot});
        if (filter.polarity == Polarity::Auto)
            detections.automatic.push_back(automaticPolarity(polarity.name, found.front().sign));
    });
    recorder.readBack(spots, [&schema, filter](std::span<const Spot> found, Detections& detections) {
        detections.tables.push_back(tableOf(schema, found, filter));
    });
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    findSpots(recorder, settings, Slab::ofImage(recorder.tile()), Samples::planar(input), spotSchema);
    return input;
}

Footprint footprint(const Settings& settings, Shape input)
{
    // Measuring the radius reads further than the blurs or the noise estimate do.
    const double window = windowToRadius * maxRadiusFactor * settings[diameter] / 2;
    return footprintOfSlabs(input.width, static_cast<int>(std::ceil(window)) + 1);
}

VolumePass acrossSlices(const Settings& settings, const VolumeFormat& input)
{
    checkVolumeSize(input);
    const Size rows = input.asPixelRows().shape.size();
    const SpotFilter filter = filterOf(settings, input.slice.shape.channels, input.slice.type, true, input.depth);
    return {input, rows, footprintOfSlabs(rows.width, gaussianRadius(filter.outerSigma / filter.spacing.z) + 1),
            [settings, size = input.gridSize()](Recorder& recorder, const DeviceImage& image) {
                findSpots(recorder, settings, Slab::ofVolume(recorder.tile(), size), Samples::interleaved(image),
                          volumeSpotSchema);
                return image;
            }};
}

Detections referenceOf(const Settings& settings, std::span<const Image> slices, const Schema& schema)
{
    const SpotFilter filter = filterOf(settings, slices.front().shape().channels, slices.front().type(),
                                       schema.isVolumetric(), static_cast<int>(slices.size()));
    return {{tableOf(schema, particles::reference::findSpots(slices, filter), filter)}};
}

} // namespace

Operation spotsOperation()
{
    return {
        .info = {.name = "spots",
                 .label = "Spots",
                 .summary =
                     "Finds small blobs of about one size, such as vesicles, foci or beads, to a fraction of a pixel. "
                     "After a volume step they are three-dimensional.",
                 .role = OperationInfo::Role::Detector,
                 .settings = {diameter, minContrast, polarity, channelSetting},
                 .schema = &spotSchema,
                 .volumeSchema = &volumeSpotSchema},
        .record = record,
        .reference =
            [](const Settings& settings, const Image& input) {
                return ReferenceResult{.detections = referenceOf(settings, {&input, 1}, spotSchema)};
            },
        .footprint = footprint,
        .acrossSlices = acrossSlices,
        .referenceInVolume =
            [](const Settings& settings, std::span<const Image> slices) {
                return referenceOf(settings, slices, volumeSpotSchema);
            },
        .regionMargin = [](const Settings& settings) { return footprint(settings, {}).halo.height; }};
}

} // namespace ocellus::ops
