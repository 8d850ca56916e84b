#include "engine/ops/common/statistics.h"

#include "kernels/common/statistics_rules.h"

namespace ocellus {

Buffer<SlopeLevels> measureSlopes(Recorder& recorder, const DeviceImage& picture)
{
    const Tile& tile = recorder.tile();
    const auto stride =
        static_cast<int>(partsOf<std::size_t>(Shape{tile.picture.width, tile.picture.height}.pixels(), SlopeSamples));
    const auto histogram = recorder.filled(SlopeBins, 0);
    const auto levels = recorder.buffer<SlopeLevels>(1);
    const Program program = recorder.program("common/statistics.cl", {sampleDefine(picture.type)});
    recorder.survey(program, "countSlopes", program.itemsOver(picture.shape.pixels() / stride), picture, tile.area,
                    picture.shape.channels, tile.core, stride, histogram);
    recorder.endPass();
    recorder.launch(program, "readSlopeLevels", program.groups(1), histogram, levels);
    return levels;
}

Buffer<std::uint32_t> findExtremes(Recorder& recorder, const DeviceImage& picture)
{
    const auto [width, height, channels] = picture.shape;
    const auto extremes = recorder.filled(2, 0);
    const Program program = recorder.program("common/extremes.cl", {sampleDefine(picture.type)});
    recorder.survey(program, "findExtremes", program.groupsOver(height), picture, width, height, channels, extremes);
    recorder.endPass();
    return extremes;
}

} // namespace ocellus
