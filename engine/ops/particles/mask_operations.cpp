#include "engine/ops/particles/distance_transform.h"
#include "engine/ops/particles/particles_reference.h"

// The filters that take a mask: any image, of which the pixels that are not zero count.

namespace ocellus::ops {
namespace {

using namespace particles;
namespace cpu = particles::reference;

using RecordOnMask = DeviceImage (*)(Recorder&, const Slab&, Spacing, Words bits);
using ReferenceOnMask = Image (*)(const cpu::Binary&, Spacing);

template <RecordOnMask onDevice, ReferenceOnMask onHost>
Operation maskOperation(const OperationInfo& info)
{
    return {.info = info,
            .record =
                [](Recorder& recorder, const Settings& settings, const DeviceImage& input) {
                    const Slab slab = Slab::ofImage(recorder.tile());
                    return onDevice(recorder, slab, Spacing::of(settings.scene.pixelAspect),
                                    packMask(recorder, slab, input));
                },
            .reference =
                [](const Settings& settings, const Image& input) {
                    const auto isSet = [](float value) -> std::uint8_t { return value < 0 || value > 0; };
                    return ReferenceResult{
                        onHost(cpu::channelOf({&input, 1}, 0).map(isSet), Spacing::of(settings.scene.pixelAspect))};
                },
            .footprint = [](const Settings& /*settings*/, Shape input) { return footprintOfSlabs(input.width, 0); },
            .spatialEffect = SpatialEffect::PositionDependent,
            .takesOneChannel = true};
}

DeviceImage recordFilling(Recorder& recorder, const Slab& slab, Spacing /*spacing*/, Words bits)
{
    fillHoles(recorder, slab, bits);
    return unpackMask(recorder, slab, bits);
}

Image fillingReference(const cpu::Binary& mask, Spacing /*spacing*/)
{
    return cpu::withHolesFilled(mask)
        .map([](std::uint8_t isSet) -> std::uint8_t { return isSet * UINT8_MAX; })
        .asImage(SampleType::UInt8);
}

DeviceImage recordDistances(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits)
{
    return distanceTransform(recorder, slab, spacing, bits, NAN);
}

Image distanceReference(const cpu::Binary& mask, Spacing spacing)
{
    return cpu::distancesOf(mask, spacing, NAN).asImage(SampleType::Float32);
}

DeviceImage recordLabels(Recorder& recorder, const Slab& slab, Spacing /*spacing*/, Words bits)
{
    return paintLabels(recorder, slab, connectedComponents(recorder, slab, bits));
}

Image labelReference(const cpu::Binary& mask, Spacing /*spacing*/)
{
    return cpu::componentsOf(mask).asImage(SampleType::UInt32);
}

DeviceImage recordWatershed(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits)
{
    const DeviceImage labels =
        paintLabels(recorder, slab, findRegions(recorder, slab, spacing, bits, std::nullopt, {}));
    const DeviceImage mask = recorder.image(slab.areaShape(), SampleType::UInt8);
    const Program program = recorder.program("particles/runs.cl");
    recorder.launch(program, "separateLabels", slab.gridOver(program, slab.area), labels, slab, mask);
    return mask;
}

Image watershedReference(const cpu::Binary& mask, Spacing spacing)
{
    const cpu::Labels labels = cpu::regionsOf(mask, spacing, {cpu::Plane(mask.size)}, {});
    const std::vector<cpu::Voxel> offsets = cpu::neighboursIn(mask.size);
    return cpu::Binary::generate(mask.size,
                                 [&](cpu::Voxel at) {
                                     const auto isHigher = [&](cpu::Voxel offset) {
                                         return labels.nearest(at + offset) > labels[at];
                                     };
                                     return labels[at] > 0 && std::ranges::none_of(offsets, isHigher) ? UINT8_MAX : 0;
                                 })
        .asImage(SampleType::UInt8);
}

} // namespace

Operation fillHolesOperation()
{
    Operation operation = maskOperation<recordFilling, fillingReference>(
        {.name = "fill-holes",
         .label = "Fill holes",
         .summary = "Makes a mask, 255 on 0, of the pixels that are not zero and of all that they enclose."});
    operation.makesMask = true;
    return operation;
}

Operation distanceOperation()
{
    Operation operation = maskOperation<recordDistances, distanceReference>(
        {.name = "distance",
         .label = "Distance",
         .summary = "Gives each pixel its exact Euclidean distance to the nearest zero, in pixels. It is missing if "
                    "there is no zero."});
    operation.usesPixelAspect = true;
    return operation;
}

Operation labelOperation()
{
    Operation operation = maskOperation<recordLabels, labelReference>(
        {.name = "label",
         .label = "Label",
         .summary = "Numbers the 8-connected parts of a mask from 1, in reading order, as 32-bit integers."});
    operation.tolerance.error = 0;
    return operation;
}

Operation watershedOperation()
{
    Operation operation = maskOperation<recordWatershed, watershedReference>(
        {.name = "watershed",
         .label = "Watershed",
         .summary = "Cuts a mask at the necks between objects that touch, with lines one pixel wide."});
    operation.footprint = [](const Settings& /*settings*/, Shape input) {
        return footprintOfSlabs(input.width, regionHalo(1));
    };
    operation.tolerance.outliers = 0.002;
    operation.makesMask = true;
    operation.usesPixelAspect = true;
    return operation;
}

} // namespace ocellus::ops
