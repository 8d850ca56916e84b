#include "engine/ops/edges/canny.h"

#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"

namespace ocellus {
namespace {

constexpr Automatic low{.name = "low",
                        .label = "Weak edges",
                        .range = {0, 1e9},
                        .typical = 50,
                        .help = "An edge goes on for as long as it is stronger than this"};
constexpr Automatic high{.name = "high",
                         .label = "Strong edges",
                         .range = {0, 1e9},
                         .typical = 150,
                         .help = "An edge is kept if it is stronger than this somewhere"};

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const Buffer<SlopeLevels> levels =
        settings[high] ? recorder.buffer<SlopeLevels>(1) /* never read */ : measureSlopes(recorder, input);
    const auto limit = [&](const Automatic& setting) { return static_cast<float>(settings[setting].value_or(-1)); };

    const Program program = recorder.program("edges/canny.cl", {sampleDefine(input.type)});
    const int across = partsOf(width, program.shape("TILE_X"));
    const int down = partsOf(height, program.shape("TILE_Y"));
    const auto labels = recorder.buffer<std::int32_t>(input.shape.pixels());
    recorder.launch(program, "thinAndLink", program.groups(across, down), input, width, height, channels, limit(low),
                    limit(high), levels, labels);
    if (const int seams = (across - 1) + (down - 1); seams > 0) {
        const int groups = partsOf(std::max(across > 1 ? height : 0, down > 1 ? width : 0), program.shape("GROUP"));
        recorder.launch(program, "joinTiles", program.groups(groups, seams), labels, width, height, down - 1);
    }
    const DeviceImage edges = recorder.image({width, height}, SampleType::UInt8);
    recorder.launch(program, "keepStrongChains", program.plane(width, height), labels, width, height, edges);
    return edges;
}

Expectation expect(const Settings& settings, const Image& input)
{
    return {reference::canny(input, settings[low], settings[high])};
}

} // namespace

Operation cannyOperation()
{
    return {{.name = "canny",
             .label = "Canny edges",
             .summary = "Draws thin edges as 255 on 0. The limits are OpenCV's: on the L1 size of a 3×3 Sobel.",
             .settings = {low, high},
             .checkTogether = [](const Settings& settings) { checkOrder(settings, low, high); }},
            record,
            expect};
}

} // namespace ocellus
