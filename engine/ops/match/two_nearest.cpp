#include "engine/ops/match/two_nearest.h"

#include "engine/data/opencv_view.h"
#include "engine/ops/operation.h"

#include <opencv2/core.hpp>

namespace ocellus::ops {
namespace {

opencl::Program programFor(const opencl::Recorder& recorder, int length)
{
    return recorder.program(length == 64 ? "match/two_nearest.cl#64" : "match/two_nearest.cl#128",
                            {{"LENGTH", std::to_string(length)}});
}

opencl::DeviceImage recordProbe(opencl::Recorder& recorder, const Settings& /*settings*/,
                                const opencl::DeviceImage& input)
{
    const auto [length, rows] = input.shape.size();
    const auto half = static_cast<std::uint32_t>(rows / 2);
    const std::array viewStarts{half, static_cast<std::uint32_t>(rows)};
    const PartialMatches found = findTwoNearest(
        recorder, {length, {input.id}, recorder.constants(std::span(&half, 1)), {0, half}, {input.id}, viewStarts});
    const opencl::DeviceImage output = recorder.image({4, rows / 2});
    const opencl::Program program = programFor(recorder, length);
    recorder.launch(program, "listTwoNearest", program.itemsOver(half), found.bests, half, found.parts, output);
    return output;
}

ReferenceResult cpuReferenceOfProbe(const Settings& /*settings*/, const Image& input)
{
    const cv::Mat all = asMat(input);
    const int half = all.rows / 2;
    cv::Mat1f distances;
    cv::Mat1i indices;
    cv::batchDistance(all.rowRange(0, half), all.rowRange(half, all.rows), distances, CV_32F, indices, cv::NORM_L2, 2);
    cv::Mat1f nearest(half, 4);
    for (int row = 0; row < half; ++row) {
        for (const int rank : {0, 1}) {
            nearest(row, 2 * rank) = static_cast<float>(half + indices(row, rank));
            nearest(row, 2 * rank + 1) = distances(row, rank);
        }
    }
    return {fromMat(nearest)};
}

} // namespace

PartialMatches findTwoNearest(opencl::Recorder& recorder, const DescriptorSets& sets)
{
    const auto& [length, descriptors, counts, list, trainDescriptors, viewStarts] = sets;
    const opencl::Program program = programFor(recorder, length);
    const int views = static_cast<int>(viewStarts.size()) - 1;
    const auto trainCount = static_cast<int>(viewStarts.back() - viewStarts.front());
    const int across = ceilDiv<int>(list.capacity, program.parameter("GROUP") * program.parameter("LANES"));

    // Enough partitions to fill the device, but none so small that loading the query descriptors dominates.
    const int parts = std::clamp(program.parameter("GROUPS") / (across * views), 1,
                                 std::max(trainCount / views / program.parameter("CHUNK"), 1));
    const auto bests = recorder.buffer<BestTwo>(static_cast<std::size_t>(list.capacity) * views * parts);
    opencl::Grid grid = program.groups(across, views * parts);
    grid.work = 1.0 * list.capacity * trainCount * length;
    recorder.launch(program, "matchPartition", grid, counts, list, descriptors, trainDescriptors,
                    recorder.constants(viewStarts), parts, bests);
    return {bests, parts};
}

/// For the benchmark. The upper half of the input's rows are query descriptors, and the lower half train descriptors.
/// Each output row has the row number and distance of the nearest, and then of the second nearest.
Operation twoNearestOperation()
{
    return {.info = {.name = "two-nearest"},
            .record = recordProbe,
            .reference = cpuReferenceOfProbe,
            .isListed = false,
            .tolerance = {.error = 1e-5}}; // So that a row number cannot be off by one
}

} // namespace ocellus::ops
