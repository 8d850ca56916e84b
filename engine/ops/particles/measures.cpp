#include "engine/ops/particles/measures.h"

#include <numeric>

namespace ocellus::ops::particles {
namespace {

/// Each object's runs, together and in reading order. See kernels/particles/objects.cl.
struct RunsByObject {
    AppendBuffer<Slot> slots;
    Words ranks;
    AppendBuffer<Run> sorted;
};

RunsByObject sortByObject(Recorder& recorder, const Slab& slab, const LabelledRuns& labelled)
{
    const auto& [runs, labels, objects, numbers] = labelled;
    const std::uint32_t capacity = runs.list.info.capacity;
    const RunsByObject result{recorder.zeroedList<Slot>(capacity), runs.newArray(recorder),
                              recorder.list<Run>(capacity)};
    const auto& [slots, ranks, sorted] = result;
    const Words counts = recorder.counts();
    const Program program = recorder.program("particles/objects.cl");
    const opencl::Grid eachRun = program.itemsOver(capacity);
    const opencl::Grid eachObject = program.itemsOver(objects.info.capacity);
    recorder.launch(program, "boundObjects", eachRun, slab, counts, runs.list, labels, objects);
    recorder.launch(program, "reserveSlots", eachObject, slab, counts, objects, slots.info);
    recorder.launch(program, "rankRuns", program.itemsOver(slab.size().rows()), runs.offsets, slab, counts, runs.list,
                    labels, objects.items, slots, ranks);
    recorder.launch(program, "reserveRuns", eachObject, slab, counts, objects, slots, sorted.info);
    recorder.launch(program, "sortRuns", eachRun, slab, counts, runs.list, labels, ranks, objects.items, slots.items,
                    sorted);
    return result;
}

/// Has the measures downloaded, and made into a table.
template <typename Row>
void collectTable(Recorder& recorder, const Schema& schema, GridSize size, const LabelledRuns& labelled,
                  const AppendBuffer<Run>& sorted, Buffer<Row> rows, Buffer<analysis::Intensity> intensities,
                  int channels)
{
    const opencl::ListInfo list = labelled.objects.info;
    recorder.collectOnWorker([&schema, size, channels, numbers = labelled.numbers,
                              objects = recorder.download(labelled.objects), runs = recorder.download(sorted),
                              shapes = recorder.download(AppendBuffer<Row>{rows, list}),
                              values = recorder.download(intensities, std::size_t{list.capacity} * channels)](
                                 const opencl::Downloads& downloads, Detections& detections) {
        Table table = Table::of<Row>(schema, downloads[shapes]);
        const auto storage = std::make_shared<const Mask::Storage>(
            Mask::Storage{size, {downloads[runs].begin(), downloads[runs].end()}});
        std::ranges::transform(downloads[objects], table.edit<Mask>(fields::mask).begin(),
                               [&](const Object& object) { return Mask(storage, object.firstRun, object.runCount); });
        const std::span labels = table.edit<std::int32_t>(analysis::labelField);
        std::iota(labels.begin(), labels.end(), 1);
        std::ranges::copy(numbers, labels.begin());
        analysis::setIntensities(table, downloads[values], channels);
        detections.tables.push_back(std::move(table));
    });
}

} // namespace

LabelledRuns labelledRunsOf(Recorder& recorder, const Components& components)
{
    constexpr std::uint32_t runsPerObject = 16;
    const auto objects = recorder.zeroedList<Object>(components.runs.list.info.capacity / runsPerObject);
    return {components.runs, labelRuns(recorder, components, recorder.counts(), objects.info.counter), objects};
}

LabelledRuns labelledRunsOf(Recorder& recorder, const Slab& slab, const LoadedImage& labels)
{
    const DeviceImage image = recorder.constantImage(labels.image);
    const Runs runs = runsOfEqualValues(recorder, slab, packMask(recorder, slab, image), image);
    LabelledRuns labelled{runs, runs.newArray(recorder), recorder.zeroedList<Object>(labels.labels.size()),
                          labels.labels};
    const Program program = recorder.program("particles/runs.cl");
    recorder.launchReduction(program, "readLabels", program.itemsOver(runs.list.info.capacity), image, slab,
                             recorder.counts(), runs.list, labelled.objects.info, labelled.labels);
    recorder.endPass();
    return labelled;
}

void measureObjects(Recorder& recorder, const Slab& slab, Spacing spacing, const LabelledRuns& labelled,
                    const Samples& samples, const Schema& schema)
{
    const auto& [runs, labels, objects, numbers] = labelled;
    const auto [slots, ranks, sorted] = sortByObject(recorder, slab, labelled);
    const int channels = samples.layout.channels;
    const Words counts = recorder.counts();
    const Program program = recorder.program("particles/measures.cl", {opencl::sampleDefine(samples.image.type)});

    const std::vector<float> weights = analysis::croftonWeights(spacing, schema.isVolumetric());
    const auto shapes = recorder.buffer<RowShape>(slots.info.capacity);
    const auto rowIntensities = recorder.buffer<RowIntensity>(std::size_t{slots.info.capacity} * channels);
    recorder.launchReduction(program, "measureRows", program.itemsOver(runs.list.info.capacity), samples.image,
                             samples.layout, slab, recorder.constants<float>(weights),
                             static_cast<int>(weights.size() / 3), counts, runs.list, labels, ranks, objects.items,
                             slots.items, sorted, shapes, rowIntensities);
    recorder.endPass();

    const std::size_t capacity = objects.info.capacity;
    const auto intensities = recorder.buffer<analysis::Intensity>(capacity * channels);
    recorder.launch(program, "measureIntensities", program.groupsOver(capacity * channels), slab, channels, counts,
                    objects, slots.items, sorted.info, rowIntensities, intensities);
    if (schema.isVolumetric()) {
        const std::span directions = analysis::feretDirections();
        const auto rows = recorder.buffer<analysis::VolumeParticleRow>(capacity);
        recorder.launch(program, "measureVolumeParticles", program.groupsOver(capacity), slab, spacing,
                        recorder.constants(directions), static_cast<int>(directions.size()), counts, objects,
                        slots.items, sorted.info, shapes, rows);
        collectTable(recorder, schema, slab.size(), labelled, sorted, rows, intensities, channels);
    } else {
        const auto corners = recorder.buffer<std::array<std::array<std::int32_t, 2>, 6>>(slots.info.capacity);
        const auto rows = recorder.buffer<analysis::ParticleRow>(capacity);
        recorder.launch(program, "measureParticles", program.groupsOver(capacity), slab, spacing, counts, objects,
                        slots.items, sorted.info, shapes, corners, rows);
        collectTable(recorder, schema, slab.size(), labelled, sorted, rows, intensities, channels);
    }
}

} // namespace ocellus::ops::particles
