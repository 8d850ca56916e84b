#include "engine/ops/particles/distance_transform.h"

#include "kernels/particles/particle_constants.h"

namespace ocellus::ops::particles {

int slicesSearchedForZeros(Spacing spacing)
{
    return static_cast<int>(std::ceil(float{MaxDistanceAcrossSlices} / spacing.z));
}

DeviceImage distanceTransform(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits, float ifNoZero)
{
    const Program program = recorder.program("particles/distance.cl");
    const auto zeros = recorder.buffer<std::array<std::int32_t, 4>>(slab.maskWords());
    recorder.launch(program, "findRowZeros", program.itemsOver(slab.size().rows()), bits, slab, zeros);

    const auto anchors = recorder.buffer<std::int32_t>(
        GridSize{slab.width, ceilDiv<int>(slab.height, AnchorSpacing), slab.depth}.pixels());
    int solved = 0;
    for (const int rowSpacing : {int{CoarseAnchorSpacing}, int{AnchorSpacing}}) {
        recorder.launch(program, "findAnchorRows",
                        program.plane(slab.width, ceilDiv(slab.height, rowSpacing), slab.depth), zeros, slab, spacing,
                        rowSpacing, solved, anchors);
        solved = rowSpacing;
    }

    const opencl::Grid grid = slab.gridOver(program, slab.area);
    const DeviceImage inSlices = recorder.image(slab.areaShape());
    recorder.launch(program, "findDistances", grid, bits, zeros, anchors, slab, spacing, ifNoZero, inSlices);
    if (slab.depth == 1)
        return inSlices;
    const DeviceImage distances = recorder.image(slab.areaShape());
    recorder.launch(program, "findDistancesAcrossSlices", grid, inSlices, slab, spacing.z,
                    slicesSearchedForZeros(spacing), distances);
    return distances;
}

} // namespace ocellus::ops::particles
