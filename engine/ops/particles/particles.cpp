#include "engine/analysis/mask_measures.h"
#include "engine/base/error.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/particles/distance_transform.h"
#include "engine/ops/particles/measures.h"
#include "engine/ops/particles/particles_reference.h"
#include "kernels/particles/particle_constants.h"

namespace ocellus::ops {
namespace {

using namespace particles;

constexpr ImageFileParameter labelFile{
    .name = "labels",
    .label = "Label image",
    .help = "Measures the objects of this label image instead of finding any. {name} stands for the source's name",
    .holdsLabels = true};

bool segments(const Settings& settings)
{
    return !settings.has(labelFile.name);
}

constexpr AutoParameter level{
    .name = "level",
    .label = "Level",
    .range = {-1e9, 1e9},
    .initialValue = 128,
    .help = "One threshold, in the image's units; follows the background and the nearby edges when automatic",
    .relevant = segments};
constexpr ChoiceParameter<Polarity> polarity{
    .name = "polarity",
    .label = "Polarity",
    .options = polarityNames,
    .defaultValue = Polarity::Auto,
    .help = "Whether particles are brighter or darker than the background. With a level, auto is bright",
    .relevant = segments};
constexpr BoolParameter split{.name = "split",
                              .label = "Split touching",
                              .defaultValue = true,
                              .help = "Separates particles that touch, by their shape and brightness"};
constexpr BoolParameter fillsHoles{.name = "fill-holes",
                                   .label = "Fill holes",
                                   .defaultValue = true,
                                   .help = "Counts what a particle encloses as part of it"};
constexpr AutoParameter minArea{
    .name = "min-area",
    .label = "Min area",
    .range = {1, 1e8},
    .initialValue = AutomaticMinArea,
    .unit = "px²",
    .help = "In pixels, or voxels; when automatic, debris far below the typical size is dropped too",
    .relevant = segments,
    .isInteger = true};
constexpr AutoParameter channel{
    .name = channelSetting.name,
    .label = channelSetting.label,
    .range = channelSetting.range,
    .initialValue = 0,
    .help = "The channel to segment, counting from 0; the clearest when automatic. All are measured",
    .relevant = segments,
    .isInteger = true};

Spacing spacingOf(const Settings& settings)
{
    return Spacing::of(settings.scene.pixelAspect, settings.scene.sliceSpacing);
}

Polarity polarityOf(const Settings& settings)
{
    return settings[level] && settings[polarity] == Polarity::Auto ? Polarity::Bright : settings[polarity];
}

RegionRules rulesOf(const Settings& settings)
{
    const RegionCheck automatic = settings[minArea] ? RegionCheck::AreaAndEdges : RegionCheck::AreaEdgesAndSize;
    return {settings[split], static_cast<std::uint32_t>(settings[minArea].value_or(AutomaticMinArea)),
            settings[level] ? RegionCheck::OnlyArea : automatic};
}

/// Whether the image is needed for more than a comparison with the given level.
bool needsHeights(const Settings& settings)
{
    return !settings[level] || settings[split];
}

void reportChoices(Recorder& recorder, const Settings& settings, const std::optional<Heights>& heights)
{
    if (!settings[minArea])
        recorder.reportAutomatic(minArea.name, AutomaticMinArea);
    if (settings[level] || !heights)
        return;
    recorder.readBack(
        heights->levels, 1,
        [isAutomatic = settings[polarity] == Polarity::Auto](std::span<const Levels> found, Detections& detections) {
            if (!std::isfinite(found.front().threshold))
                return;
            detections.automatic.push_back({level.name, found.front().threshold});
            if (isAutomatic)
                detections.automatic.push_back(automaticPolarity(polarity.name, found.front().sign));
        });
}

/// `cleaned` is `samples` without sensor defects.
Components segment(Recorder& recorder, const Settings& settings, const Slab& slab, const Samples& samples,
                   const Samples& cleaned)
{
    const Spacing spacing = spacingOf(settings);
    const ChannelRange channels = chosenChannels(settings, samples.layout.channels);
    Words chosen = recorder.constants<std::uint32_t>(std::array{static_cast<std::uint32_t>(channels.first)});
    std::optional<Heights> heights;
    if (needsHeights(settings) || channels.count() > 1) {
        const BackgroundEstimate background = estimateBackground(recorder, slab, cleaned, channels);
        chosen = {background.summary.id};
        if (needsHeights(settings))
            heights = findHeights(recorder, slab, spacing, cleaned, background, polarityOf(settings));
    }
    if (channels.count() > 1)
        recorder.readBack(chosen, 1, [](std::span<const std::uint32_t> found, Detections& detections) {
            detections.automatic.push_back({channel.name, static_cast<double>(found.front())});
        });
    reportChoices(recorder, settings, heights);

    const MaskTest test = polarityOf(settings) == Polarity::Dark ? MaskTest::AtMost : MaskTest::Above;
    const Words bits = heights && !settings[level] ? findForeground(recorder, slab, spacing, *heights)
                                                   : packMask(recorder, slab, samples, chosen, test,
                                                              static_cast<float>(settings[level].value_or(0)));
    if (settings[fillsHoles])
        fillHoles(recorder, slab, bits);
    return heights ? findRegions(recorder, slab, spacing, bits, heights, rulesOf(settings))
                   : connectedComponents(recorder, slab, bits, rulesOf(settings).minArea);
}

void findAndMeasure(Recorder& recorder, const Settings& settings, const Slab& slab, const Samples& samples,
                    const Samples& cleaned, const Schema& schema)
{
    const LoadedImage* given = settings[labelFile];
    if (given && given->image.shape().size() != recorder.tile().imageSize)
        throw Error(ErrorKind::Usage, "the labels in \"{}\" do not have the size of its input, {}×{}{}", given->path,
                    slab.width, slab.height, slab.depth > 1 ? fmt::format("×{}", slab.depth) : "");
    const LabelledRuns labelled = given ? labelledRunsOf(recorder, slab, *given)
                                        : labelledRunsOf(recorder, segment(recorder, settings, slab, samples, cleaned));
    measureObjects(recorder, slab, spacingOf(settings), labelled,
                   recorder.hasFurtherInput() ? Samples::interleaved(recorder.furtherInput()) : samples, schema);
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const bool cleans = segments(settings) && needsHeights(settings);
    const DeviceImage cleaned = cleans ? replaceDefects(recorder, input, Defects::Pixels) : input;
    findAndMeasure(recorder, settings, Slab::ofImage(recorder.tile()), Samples::planar(input), Samples::planar(cleaned),
                   analysis::particleSchema);
    return input;
}

Footprint footprint(const Settings& settings, Shape input)
{
    return footprintOfSlabs(input.width, needsHeights(settings) ? defectHalo(Defects::Pixels) + foregroundHalo(1) : 0,
                            MeanBlockSide);
}

VolumePass acrossSlices(const Settings& settings, const VolumeFormat& input)
{
    checkVolumeSize(input);
    const Size rows = input.asPixelRows().shape.size();
    const Spacing spacing = spacingOf(settings);
    const int halo = std::max(foregroundHalo(spacing.z), slicesSearchedForZeros(spacing) + regionHalo(spacing.z));
    return {input, rows, footprintOfSlabs(rows.width, needsHeights(settings) ? halo : 0),
            [settings, size = input.gridSize()](Recorder& recorder, const DeviceImage& image) {
                const Samples samples = Samples::interleaved(image);
                findAndMeasure(recorder, settings, Slab::ofVolume(recorder.tile(), size), samples, samples,
                               analysis::volumeParticleSchema);
                return image;
            }};
}

Detections referenceOf(const Settings& settings, std::span<const Image> slices, std::span<const Image> cleaned,
                       const Schema& schema)
{
    const LoadedImage* given = settings[labelFile];
    const particles::reference::Labels labels =
        given ? particles::reference::labelsOf(given->image, particles::reference::sizeOf(slices))
              : particles::reference::segment(
                    slices, cleaned,
                    {spacingOf(settings), chosenChannels(settings, slices.front().shape().channels),
                     polarityOf(settings), settings[level], settings[fillsHoles], rulesOf(settings)});
    const std::vector<Mask> masks = particles::reference::masksOf(labels);
    Table table = analysis::measureMasks(schema, masks, spacingOf(settings));
    if (given)
        std::ranges::copy(given->labels, table.edit<std::int32_t>(analysis::labelField).begin());
    std::vector<analysis::Intensity> intensities;
    for (const Mask& mask : masks)
        std::ranges::copy(analysis::intensitiesIn(mask, slices), std::back_inserter(intensities));
    analysis::setIntensities(table, intensities, slices.front().shape().channels);
    return {{std::move(table)}};
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const Image cleaned = ops::reference::replaceDefects(input, Defects::Pixels);
    return {.detections = referenceOf(settings, {&input, 1}, {&cleaned, 1}, analysis::particleSchema)};
}

} // namespace

Operation particlesOperation()
{
    return {.info = {.name = "particles",
                     .label = "Particles",
                     .summary =
                         "Finds and measures objects of any shape, such as nuclei, grains or droplets. After a volume "
                         "step they are three-dimensional.",
                     .role = OperationInfo::Role::Detector,
                     .settings = {level, polarity, split, fillsHoles, minArea, channel, labelFile},
                     .schema = &analysis::particleSchema,
                     .volumeSchema = &analysis::volumeParticleSchema},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .acrossSlices = acrossSlices,
            .referenceInVolume =
                [](const Settings& settings, std::span<const Image> slices) {
                    return referenceOf(settings, slices, slices, analysis::volumeParticleSchema);
                },
            .spatialEffect = SpatialEffect::PositionDependent,
            .measuresFrame = true,
            .regionMargin = [](const Settings& /*settings*/) { return int{maxSide}; },
            .usesPixelAspect = true};
}

} // namespace ocellus::ops
