#include "engine/ops/particles/regions.h"

#include "engine/ops/particles/distance_transform.h"
#include "kernels/particles/particle_constants.h"

namespace ocellus::ops::particles {
namespace {

/// The runs of the watershed's basins, with the flags unset, and an image of each pixel's peak.
std::pair<Components, DeviceImage> findBasins(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits,
                                              const DeviceImage& distances)
{
    const Program program = recorder.program("particles/basins.cl");
    const auto pointers = recorder.buffer<std::uint8_t>(slab.size().pixels());
    recorder.launchReduction(program, "findSteepestNeighbours", slab.gridOver(program, slab.core), distances, bits,
                             slab, spacing, pointers);
    recorder.endPass();

    const DeviceImage peaks = recorder.image(slab.areaShape(), SampleType::UInt32);
    recorder.launch(program, "findPeaks", slab.gridOver(program, slab.area), pointers, bits, slab, peaks);
    const Runs runs = runsOfEqualValues(recorder, slab, bits, peaks);
    const Components basins{runs, runs.newArray(recorder), runs.newArray(recorder)};
    recorder.launch(program, "findBasinRoots", program.itemsOver(runs.list.info.capacity), pointers, runs.starts,
                    runs.offsets, slab, recorder.counts(), runs.list, basins.roots);
    return {basins, peaks};
}

} // namespace

int regionHalo(float step)
{
    return gaussianRadius(distanceSigma / step) + 1;
}

float longestDistanceIn(GridSize size)
{
    return static_cast<float>(size.width + size.height);
}

Components findRegions(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits,
                       const std::optional<Heights>& heights, RegionRules rules)
{
    const DeviceImage distances = distanceTransform(recorder, slab, spacing, bits, longestDistanceIn(slab.size()));
    const DeviceImage smoothed = blur(recorder, slab, spacing, distances, distanceSigma);
    const auto [parts, peaks] = rules.splits ? findBasins(recorder, slab, spacing, bits, smoothed)
                                             : std::pair(connectedComponents(recorder, slab, bits), distances);
    // Relative to an infinite level, all heights are equal.
    const Heights shading = heights ? *heights : Heights{distances, recorder.constants<Levels>(std::array{Levels()})};

    constexpr std::uint32_t runsPerBasin = 8;
    const Runs& runs = parts.runs;
    const auto basins = recorder.list<Basin>(runs.list.info.capacity / runsPerBasin);
    const auto contacts = recorder.list<Contact>(rules.splits ? runs.list.info.capacity : 1);
    const auto parents = recorder.buffer<std::uint32_t>(basins.info.capacity);
    const Words basinOfRoot = runs.newArray(recorder);
    const Words counts = recorder.counts();
    const Program program = recorder.program("particles/regions.cl");
    const opencl::Grid eachRun = program.itemsOver(runs.list.info.capacity);
    recorder.launch(program, "createRegions", eachRun, counts, runs.list.info, parts.roots, basinOfRoot, basins,
                    parents);
    recorder.launchReduction(program, "sumRegions", eachRun, shading.image, distances, smoothed, peaks,
                             int{rules.splits}, slab, spacing.z, shading.levels, runs.starts, runs.offsets, counts,
                             runs.list, parts.roots, basinOfRoot, basins, contacts);
    recorder.endPass();

    const opencl::Grid eachBasin = program.itemsOver(basins.info.capacity);
    const opencl::Grid eachContact = program.itemsOver(contacts.info.capacity);
    const Words radiusTotals = recorder.filledBuffer(2 * sizeof(std::uint64_t) / sizeof(std::uint32_t), 0);
    recorder.launch(program, "sumRadii", eachBasin, counts, basins, radiusTotals);
    for (int round = 0; rules.splits && round < MergeRounds; ++round) {
        recorder.launch(program, "findPasses", eachContact, counts, contacts, basins.items);
        recorder.launch(program, "mergeRegions", eachContact, slab, spacing.z, counts, contacts, basins.items,
                        radiusTotals, parents);
        recorder.launch(program, "absorbRegions", eachBasin, counts, basins, parents);
    }
    recorder.launch(program, "flagParticles", eachRun, slab, spacing.z, shading.levels, counts, runs.list.info,
                    basinOfRoot, basins, radiusTotals, rules.minArea, rules.check, parts.roots, parts.flags);
    return parts;
}

} // namespace ocellus::ops::particles
