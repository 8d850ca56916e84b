#include "engine/ops/hough/courses.h"

#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/hough/directions.h"
#include "kernels/hough/edge_rules.h"
#include "kernels/hough/line_rules.h"

namespace ocellus {
namespace {

struct Peak {
    std::int32_t rho, angle;
};

Buffer<std::uint32_t> findPoints(Recorder& recorder, const Program& program, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const DeviceImage smoothed = recorder.image(input.shape);
    convolve(recorder, input, smoothed, gaussianFactors(edgeBlur), Border::Nearest);
    const Buffer<SlopeLevels> slopes = measureSlopes(recorder, smoothed);

    const auto edges = recorder.buffer<std::uint32_t>(input.shape.pixels());
    const auto points = recorder.buffer<std::uint32_t>(input.shape.pixels());
    const Grid grid = program.plane(width, height);
    recorder.launch(program, "markLineEdges", grid, smoothed, width, height, channels, slopes, edges, points);
    recorder.launch(program, "mergeFlanks", grid, edges, width, height, points);
    return points;
}

} // namespace

Courses findCourses(Recorder& recorder, const DeviceImage& input, float leastLength)
{
    const auto [width, height, channels] = input.shape;
    const Program voting = recorder.program("hough/line_votes.cl", {sampleDefine(SampleType::Float32)});
    const Buffer<std::uint32_t> points = findPoints(recorder, voting, input);

    // Rho reaches half the diagonal to either side, and peaks look at a few cells beyond.
    constexpr int spareCells = 12;
    const int rhoCells = static_cast<int>(std::hypot(width, height)) + spareCells;
    const std::size_t cells = static_cast<std::size_t>(rhoCells) * AngleCells;
    const Buffer<Direction> normals = directionTable(recorder, AngleCells, 180);
    const auto votes = recorder.filled(cells, 0);
    const auto peaks = recorder.list<Peak>(cells / 16);
    recorder.launch(voting, "voteForLines", voting.plane(width, height), points, width, height, normals, votes,
                    rhoCells);
    recorder.launch(voting, "findLinePeaks", voting.plane(rhoCells, AngleCells), votes, rhoCells, leastLength,
                    recorder.counts(), peaks);

    const Program fitting = recorder.program("hough/line_fit.cl");
    constexpr std::size_t usualCount = 2048;
    const RankedList<Course> courses(recorder, usualCount);
    recorder.launch(fitting, "fitCourses", fitting.groupsOver(peaks.info.capacity), points, width, height, normals,
                    leastLength, recorder.counts(), peaks, courses.list, courses.keys);
    const DeviceList<Course> ranked = strongestFirst(recorder, courses);

    const auto owners = recorder.filled(input.shape.pixels(), std::numeric_limits<std::uint32_t>::max());
    recorder.launch(fitting, "claimPoints", fitting.groupsOver(ranked.info.capacity), points, width, height,
                    recorder.counts(), ranked, owners);
    return {fitting, points, owners, ranked};
}

} // namespace ocellus
