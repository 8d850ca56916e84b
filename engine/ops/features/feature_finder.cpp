#include "engine/ops/features/feature_finder.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "kernels/features/surf_constants.h"

#include <numbers>

namespace ocellus::ops {
namespace {

/// The part of an octave's sampling grid that covers the tile's core, plus a border of one.
Box gridBoxOf(const Box& core, int octave)
{
    return {(core.left >> octave) - 1, (core.top >> octave) - 1, ceilDiv(core.right, 1 << octave) + 1,
            ceilDiv(core.bottom, 1 << octave) + 1};
}

} // namespace

Footprint FeatureSearch::footprint() const
{
    const int step = 1 << (octaves - 1);
    const int largestFilter = 3 * (1 + 2 * Layers * step);
    const int defectMargin = defectHalo(Defects::PixelsAndLines);
    if (descriptor == DescriptorKind::None)
        return Footprint::around(defectMargin + largestFilter / 2 + step + 1, step);
    // From the keypoint to the far side of the wavelet in the corner of its rotated patch.
    const double patchRadius = scalePerSize * largestFilter * ((PatchSamples - 1) / std::numbers::sqrt2 + 1);
    return Footprint::around(defectMargin + static_cast<int>(patchRadius) + step + 3, step);
}

FeatureFinder::FeatureFinder(opencl::Recorder& recorder, const opencl::DeviceImage& input, const FeatureSearch& search,
                             NearMisses nearMisses)
    : recorder_(recorder),
      search_(search), mayBeMissing_{"MAY_BE_MISSING", input.type == SampleType::Float32 ? "1" : "0"}
{
    integrate(input);
    detect(nearMisses);
    describe();
}

void FeatureFinder::integrate(const opencl::DeviceImage& original)
{
    const opencl::Buffer<IntensityRange> range = measureIntensities(recorder_, original).range;
    const opencl::DeviceImage input = replaceDefects(recorder_, original, Defects::PixelsAndLines, range);
    const auto [width, height, channels] = input.shape;
    const opencl::Tile& tile = recorder_.tile();
    const opencl::Program program =
        recorder_.program("features/integral.cl", {opencl::sampleDefine(input.type), mayBeMissing_});
    const int planes = input.type == SampleType::Float32 ? 2 : 1; // The second counts missing pixels.

    using Moments = std::array<std::uint64_t, 4>;
    sums_ = recorder_.tileBuffer<std::uint32_t>(Shape{width + 1, height + 1, planes}.samples());
    variances_ = recorder_.buffer<float>(2);
    const auto rowMoments = recorder_.tileBuffer<Moments>(height);
    recorder_.launch(program, "sumRows", program.groups(height, planes), input, tile.area, channels, tile.core, range,
                     sums_, rowMoments);
    recorder_.launchReduction(program, "findVariance", program.groups(1), rowMoments, height, tile.core,
                              recorder_.buffer<Moments>(1), variances_);
    recorder_.endPass();

    const int bands = ceilDiv(height, program.parameter("BAND"));
    const auto bandSums = recorder_.tileBuffer<std::uint32_t>(Shape{width + 1, bands, planes}.samples());
    recorder_.launch(program, "sumBands", program.plane(width + 1, bands, planes), sums_, width, height, bandSums);
    recorder_.launch(program, "sumColumns", program.plane(width + 1, bands, planes), sums_, width, height, bandSums);
}

void FeatureFinder::detect(NearMisses nearMisses)
{
    const opencl::Tile& tile = recorder_.tile();
    const opencl::Program program = recorder_.program("features/hessian.cl", {mayBeMissing_});
    const Size finest = gridBoxOf(tile.core, 0).size();
    const auto responses = recorder_.tileBuffer<float>(Shape{finest.width, finest.height}.pixels() * Layers);
    constexpr std::size_t usualPixelsPerKeypoint = 80;
    const RankedList<Keypoint> maxima(recorder_, recorder_.capacityForOneIn(usualPixelsPerKeypoint));
    std::optional<RankedList<Keypoint>> misses;
    if (nearMisses == NearMisses::Reported)
        misses.emplace(recorder_, recorder_.capacityForOneIn(usualPixelsPerKeypoint));

    for (int octave = 0; octave < search_.octaves; ++octave) {
        const Box grid = gridBoxOf(tile.core, octave);
        const RankedList<Keypoint>& faint = misses ? *misses : maxima;
        recorder_.launchReduction(program, "computeResponses",
                                  program.plane(ceilDiv(grid.width(), program.parameter("LANES")), grid.height()),
                                  sums_, tile.area, variances_, octave, grid, responses);
        recorder_.launchReduction(program, "findMaxima", program.plane(grid.width(), grid.height()), responses, sums_,
                                  tile.area, variances_, tile.imageSize, octave, grid, search_.threshold,
                                  misses ? 0.5F : 1.0F, recorder_.counts(), maxima.list, maxima.keys, faint.list,
                                  faint.keys);
    }
    recorder_.endPass();
    keypoints_ = strongestFirst(recorder_, maxima, search_.maxCount);
    if (misses) {
        recorder_.readBack(strongestFirst(recorder_, *misses, Detections::maxNearMisses),
                           [](std::span<const Keypoint> faint, Detections& detections) {
                               detections.nearMisses.push_back(Table::of(keypointSchema, faint));
                           });
    }
}

void FeatureFinder::describe()
{
    const opencl::Tile& tile = recorder_.tile();
    if (search_.isOriented()) {
        const opencl::Program program = recorder_.program("features/orient.cl", {mayBeMissing_});
        recorder_.launchReduction(program, "orient", program.groupsOver(keypoints_.info.capacity), sums_, tile.area,
                                  tile.core, recorder_.counts(), keypoints_);
    }
    // Memory is scarce when tiling, so unused descriptors are skipped.
    if (search_.descriptor == DescriptorKind::None || (!search_.needsDescriptors && !tile.isWholeImage))
        return;
    if (!search_.needsDescriptors)
        recorder_.endDetections();
    const opencl::Program program =
        recorder_.program(search_.isRootSift() ? "features/root_sift.cl" : "features/surf_descriptor.cl",
                          {{"PER_CELL", std::to_string(search_.descriptorLength() / Cells)}, mayBeMissing_});
    descriptors_ = recorder_.buffer<float>(keypoints_.info.capacity * search_.descriptorLength());
    recorder_.launchReduction(program, "describe", program.groupsOver(keypoints_.info.capacity), sums_, tile.area,
                              tile.core, recorder_.counts(), keypoints_, descriptors_);
}

opencl::DeviceImage FeatureFinder::responseMap()
{
    const Box area = recorder_.tile().area;
    const opencl::DeviceImage shown = recorder_.image({area.width(), area.height()});
    const opencl::Program program = recorder_.program("features/hessian.cl", {mayBeMissing_});
    recorder_.launch(program, "showResponse", program.plane(area.width(), area.height()), sums_, area, variances_,
                     search_.octaves, shown);
    return shown;
}

} // namespace ocellus::ops
