#include "engine/ops/particles/runs.h"

namespace ocellus::ops::particles {
namespace {

/// What to compute for each connected part.
enum class ComponentTotal : std::int32_t { Nothing, Area, BorderContact };

/// A mask's words are XORed with this.
enum class Side : std::uint32_t { Foreground = 0, Background = ~0U };

constexpr std::string_view runsFile = "particles/runs.cl";

/// An array to sum: of `length` words whose set bits count or, if that is 0, of a number for each item of the list.
struct Terms {
    Words values;
    std::uint32_t length = 0;
    opencl::ListInfo list;
};

/// The exclusive prefix sum. The sum of all goes to `totals[totalIndex]`.
Words prefixSum(Recorder& recorder, const Terms& terms, Words totals, std::uint32_t totalIndex)
{
    constexpr std::uint32_t termsPerItem = 4;
    const std::uint32_t capacity = std::max(terms.length, terms.list.capacity);
    const Program program = recorder.program("common/scan.cl");
    const opencl::Grid grid = program.itemsOver(ceilDiv(capacity, termsPerItem));
    const auto chunkSums = recorder.buffer<std::uint32_t>(grid.items[0] / grid.group[0]);
    const auto offsets = recorder.buffer<std::uint32_t>(capacity);
    const int countsBits = terms.length > 0 ? 1 : 0;
    recorder.launch(program, "sumChunks", grid, terms.values, countsBits, terms.length, recorder.counts(), terms.list,
                    chunkSums);
    recorder.launch(program, "scanChunks", grid, terms.values, countsBits, terms.length, recorder.counts(), terms.list,
                    chunkSums, offsets, totals, totalIndex);
    return offsets;
}

Runs listRuns(Recorder& recorder, const Slab& slab, Words bits, Side side, Words starts)
{
    // The background has one more run in each row.
    constexpr std::size_t pixelsPerRun = 64;
    constexpr std::size_t minCapacity = 1024;
    Runs runs{.bits = bits,
              .starts = starts,
              .list = recorder.list<RunSpan>(std::max(recorder.capacityForOneIn(pixelsPerRun), minCapacity) +
                                             (side == Side::Background ? slab.size().rows() : 0))};
    runs.offsets = prefixSum(recorder, {starts, static_cast<std::uint32_t>(slab.maskWords())}, recorder.counts(),
                             runs.list.info.counter);
    runs.parents = runs.newArray(recorder);
    runs.totals = runs.newArray(recorder);
    const Program program = recorder.program(runsFile);
    recorder.launch(program, "listRuns", program.itemsOver(slab.maskWords()), bits, side, starts, runs.offsets, slab,
                    recorder.counts(), runs.list, runs.parents, runs.totals);
    return runs;
}

/// Leaves the flags unset.
Components connectRuns(Recorder& recorder, const Slab& slab, Words bits, Side side, ComponentTotal total)
{
    const Program program = recorder.program(runsFile);
    const auto starts = recorder.buffer<std::uint32_t>(slab.maskWords());
    recorder.launch(program, "markRunStarts", program.itemsOver(slab.maskWords()), bits, side, slab, starts);
    const Runs runs = listRuns(recorder, slab, bits, side, starts);
    const Words roots = runs.newArray(recorder);
    const Program sets = recorder.program("particles/runs.cl#sets");
    const opencl::Grid grid = sets.itemsOver(runs.list.info.capacity);
    recorder.launch(sets, "connectRuns", grid, bits, side, starts, runs.offsets, slab, recorder.counts(), runs.list,
                    runs.parents);
    recorder.launch(sets, "findRoots", grid, slab, recorder.counts(), runs.list, runs.parents, total, roots,
                    runs.totals);
    return {runs, roots};
}

} // namespace

Words packMask(Recorder& recorder, const Slab& slab, const Samples& samples, Words channel, MaskTest test, float level)
{
    const Program program = recorder.program("particles/masks.cl", {opencl::sampleDefine(samples.image.type)});
    const auto bits = recorder.buffer<std::uint32_t>(slab.maskWords());
    recorder.launchReduction(program, "packMask",
                             program.plane(ceilDiv(slab.words * int{sizeof(std::uint32_t)}, program.parameter("RUN")),
                                           slab.core.height, slab.core.depth),
                             samples.image, samples.layout, channel, slab, test, level, bits);
    recorder.endPass();
    return bits;
}

Words packMask(Recorder& recorder, const Slab& slab, const DeviceImage& image)
{
    return packMask(recorder, slab, {image}, recorder.constants<std::uint32_t>(std::array{0U}), MaskTest::NotZero, 0);
}

DeviceImage unpackMask(Recorder& recorder, const Slab& slab, Words bits)
{
    const DeviceImage mask = recorder.image(slab.areaShape(), SampleType::UInt8);
    const Program program = recorder.program("particles/masks.cl", {opencl::sampleDefine(mask.type)});
    recorder.launch(program, "unpackMask", slab.gridOver(program, slab.area), bits, slab, mask);
    return mask;
}

void fillHoles(Recorder& recorder, const Slab& slab, Words bits)
{
    const Components gaps = connectRuns(recorder, slab, bits, Side::Background, ComponentTotal::BorderContact);
    const Program program = recorder.program(runsFile);
    recorder.launch(program, "fillEnclosedRuns", program.itemsOver(gaps.runs.list.info.capacity), slab,
                    recorder.counts(), gaps.runs.list, gaps.roots, gaps.runs.totals, bits);
}

Runs runsOfEqualValues(Recorder& recorder, const Slab& slab, Words bits, const DeviceImage& values)
{
    const Program program = recorder.program(runsFile);
    const Words starts = recorder.filledBuffer(slab.maskWords(), 0);
    recorder.launchReduction(program, "markValueChanges", slab.gridOver(program, slab.core), values, bits, slab,
                             starts);
    recorder.endPass();
    return listRuns(recorder, slab, bits, Side::Foreground, starts);
}

Components connectedComponents(Recorder& recorder, const Slab& slab, Words bits, std::uint32_t minArea)
{
    const bool needsAreas = minArea > 1;
    Components parts = connectRuns(recorder, slab, bits, Side::Foreground,
                                   needsAreas ? ComponentTotal::Area : ComponentTotal::Nothing);
    parts.flags = parts.runs.newArray(recorder);
    const Program program = recorder.program(runsFile);
    recorder.launch(program, "flagComponents", program.itemsOver(parts.runs.list.info.capacity), recorder.counts(),
                    parts.runs.list.info, parts.roots, parts.runs.totals, needsAreas ? minArea : 0, parts.flags);
    return parts;
}

Words labelRuns(Recorder& recorder, const Components& components, Words counts, std::uint32_t counter)
{
    const opencl::ListInfo list = components.runs.list.info;
    const Words numbers = prefixSum(recorder, {.values = components.flags, .list = list}, counts, counter);
    const Words labels = components.runs.newArray(recorder);
    const Program program = recorder.program(runsFile);
    recorder.launch(program, "labelRuns", program.itemsOver(list.capacity), recorder.counts(), list, components.roots,
                    components.flags, numbers, labels);
    return labels;
}

DeviceImage paintLabels(Recorder& recorder, const Slab& slab, const Components& components)
{
    const Runs& runs = components.runs;
    const Words labels = labelRuns(recorder, components, recorder.buffer<std::uint32_t>(1), 0);
    const DeviceImage image = recorder.image(slab.areaShape(), SampleType::UInt32);
    const Program program = recorder.program(runsFile);
    recorder.launch(program, "paintLabels", slab.gridOver(program, slab.area, program.parameter("RUN")), runs.bits,
                    runs.starts, runs.offsets, slab, recorder.counts(), runs.list.info, labels, image);
    return image;
}

} // namespace ocellus::ops::particles
