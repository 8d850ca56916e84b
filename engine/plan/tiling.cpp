#include "engine/plan/tiling.h"

#include "engine/ops/common/channels.h"
#include "engine/ops/common/planes.h"

#include <cmath>

namespace ocellus::plan {

TileableWork TileableWork::of(const Step& step, PixelFormat input)
{
    step.check();
    const ops::Operation& operation = ops::operationOf(step);
    return {input, operation.footprint(step.settings, input.shape),
            [&](opencl::Recorder& recorder, const opencl::DeviceImage& planes) {
                return ops::recordStep(recorder, step, planes);
            }};
}

TileableWork TileableWork::inHostLayout() const
{
    return {input, footprint, [onPlanes = record](opencl::Recorder& recorder, const opencl::DeviceImage& interleaved) {
                const opencl::DeviceImage planes = ops::splitChannels(recorder, interleaved);
                const opencl::DeviceImage output = onPlanes(recorder, planes);
                return output.id == planes.id ? interleaved : ops::joinChannels(recorder, output);
            }};
}

opencl::Tile TileableWork::wholeTile() const
{
    return {input.shape.size(), Box::of(input.shape.size()), Box::of(outputSize()), outputSize()};
}

opencl::Recording TileableWork::recordFor(const opencl::Tuning& tuning, const opencl::Tile& tile,
                                          const std::vector<std::uint32_t>& listLengths) const
{
    opencl::Recorder recorder(tuning, {{tile.area.width(), tile.area.height(), input.shape.channels}, input.type}, tile,
                              listLengths);
    const opencl::DeviceImage output = record(recorder, recorder.input());
    return std::move(recorder).finish(output);
}

Tiling::Tiling(const TileableWork& work, Size step)
    : across_{work.input.shape.width, work.outputSize().width, work.footprint.halo.width,
              work.footprint.alignment.width, work.footprint.mapping.x},
      down_{work.input.shape.height, work.outputSize().height, work.footprint.halo.height,
            work.footprint.alignment.height, work.footprint.mapping.y},
      scale_(work.footprint.mapping.scale), wraps_(work.footprint.wraps), step_(step),
      columns_(cut(across_, step.width)), rows_(cut(down_, step.height))
{
}

std::vector<Tiling::Interval> Tiling::cut(const Axis& axis, int step) const
{
    // Use 64 bits, since a volume's row plus its halo can be close to INT_MAX.
    const auto halo = ceilDiv<std::int64_t>(axis.halo, axis.alignment) * axis.alignment;
    const bool wraps = wraps_ && step + 2 * halo < axis.input;
    std::vector<Interval> intervals;
    for (std::int64_t start = 0; start < axis.output; start += step) {
        const std::int64_t stop = std::min<std::int64_t>(start + step, axis.output);
        std::int64_t first = std::llround(scale_ * static_cast<double>(start) + axis.offset) - halo;
        std::int64_t last = std::llround(scale_ * static_cast<double>(stop - 1) + axis.offset) + halo;
        if (!wraps) {
            first = wraps_ ? 0 : std::clamp<std::int64_t>(first, 0, axis.input - 1);
            last = wraps_ ? axis.input - 1 : std::clamp<std::int64_t>(last, 0, axis.input - 1);
        }
        intervals.push_back(
            {static_cast<int>(start), static_cast<int>(stop), static_cast<int>(first), static_cast<int>(last + 1)});
    }
    return intervals;
}

opencl::Tile Tiling::tileOf(const Interval& column, const Interval& row) const
{
    return {{across_.input, down_.input},
            {column.areaStart, row.areaStart, column.areaStop, row.areaStop},
            {column.start, row.start, column.stop, row.stop},
            step_,
            count() == 1};
}

opencl::Tile Tiling::at(int index) const
{
    return tileOf(columns_[index % columns_.size()], rows_[index / columns_.size()]);
}

opencl::Tile Tiling::largest() const
{
    // On a tie take the first, since only the last can have a shorter core.
    const auto widest = [](const std::vector<Interval>& intervals) {
        return *std::ranges::max_element(intervals, {}, &Interval::areaLength);
    };
    return tileOf(widest(columns_), widest(rows_));
}

std::optional<Tiling> Tiling::finer() const
{
    const auto shorter = [this](const Axis& axis, int step) {
        const int parts = ceilDiv<std::int64_t>(axis.output, step);
        const int even = ceilDiv<std::int64_t>(axis.output, parts + std::max(1, parts / 4));
        const int length = std::min(ceilDiv(even, axis.alignment), (step - 1) / axis.alignment) * axis.alignment;
        return length > 0 && length * scale_ >= axis.halo / 4.0 ? length : step;
    };
    const opencl::Tile tile = largest();
    constexpr std::size_t minPixels = 1024;
    if (std::max(Shape{step_.width, step_.height}.pixels(), Shape{tile.area.width(), tile.area.height()}.pixels()) <=
        minPixels)
        return std::nullopt;

    const Size next{shorter(across_, step_.width), shorter(down_, step_.height)};
    if (next == step_)
        return std::nullopt;
    Tiling tiling = *this;
    if (next.height == step_.height || (next.width != step_.width && tile.area.width() > tile.area.height())) {
        tiling.step_.width = next.width;
        tiling.columns_ = cut(across_, next.width);
    } else {
        tiling.step_.height = next.height;
        tiling.rows_ = cut(down_, next.height);
    }
    return tiling;
}

TilingChoice chooseTiling(const TileableWork& work, const opencl::Tuning& tuning,
                          const std::vector<std::uint32_t>& listLengths,
                          const std::function<bool(const opencl::MemoryNeed&)>& allows)
{
    std::optional<TilingChoice> smallest;
    for (std::optional<Tiling> tiling = Tiling(work, work.outputSize()); tiling;
         tiling = work.footprint.needsFullImage ? std::nullopt : tiling->finer()) {
        const opencl::MemoryNeed need = work.recordFor(tuning, tiling->largest(), listLengths).need();
        if (allows(need))
            return {*tiling, need};
        if (!smallest || need.total < smallest->need.total)
            smallest = {*tiling, need};
    }
    return *smallest;
}

void raiseListLengths(std::vector<std::uint32_t>& listLengths, std::span<const std::uint32_t> reached)
{
    listLengths.resize(reached.size());
    std::ranges::transform(listLengths, reached, listLengths.begin(), std::ranges::max);
}

} // namespace ocellus::plan
