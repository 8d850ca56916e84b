#include "engine/ops/common/statistics.h"

#include "kernels/common/statistics_rules.h"

namespace ocellus {

Buffer<SlopeLevels> measureSlopes(Recorder& recorder, const DeviceImage& picture)
{
    const auto [width, height, channels] = picture.shape;
    const auto stride = static_cast<int>(partsOf<std::size_t>(picture.shape.pixels(), SlopeSamples));
    const auto histogram = recorder.filled(SlopeBins, 0);
    const auto levels = recorder.buffer<SlopeLevels>(1);
    const Program program = recorder.program("common/statistics.cl", {sampleDefine(picture.type)});
    recorder.launch(program, "countSlopes", program.itemsOver(picture.shape.pixels() / stride), picture, width, height,
                    channels, stride, histogram);
    recorder.launch(program, "readSlopeLevels", program.groups(1), histogram, levels);
    return levels;
}

Buffer<std::uint32_t> findExtremes(Recorder& recorder, const DeviceImage& picture)
{
    const auto [width, height, channels] = picture.shape;
    const auto extremes = recorder.filled(2, 0);
    const Program program = recorder.program("common/extremes.cl", {sampleDefine(picture.type)});
    recorder.launch(program, "findExtremes", program.groupsOver(height), picture, width, height, channels, extremes);
    return extremes;
}

} // namespace ocellus
