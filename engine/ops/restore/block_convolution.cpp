#include "engine/ops/restore/block_convolution.h"

#include "engine/ops/common/directions.h"

#include <bit>
#include <map>
#include <utility>

namespace ocellus::ops {
namespace {

constexpr int lastRadix = 8;
constexpr int maxLines = 16;

using Radices = std::array<int, 3>;
using IndexPair = std::array<std::int32_t, 2>;

/// Mirrors kernels/restore/spectrum.cl.
struct SpectrumColumns {
    std::int32_t stride, pitch, rowPitch, blockRows;
};

int passesOf(const Radices& radices)
{
    return 1 + static_cast<int>(std::ranges::count_if(radices, [](int radix) { return radix > 1; }));
}

/// The lengths that the kernels can transform, each with its fewest passes.
const std::map<int, Radices>& fftLengths()
{
    static const std::map<int, Radices> lengths = [] {
        constexpr std::array choices{1, 3, 5, 7, 2, 4, 8};
        constexpr std::size_t count = choices.size();
        std::map<int, Radices> all;
        for (std::size_t i = 0; i < count * count * count; ++i) {
            const Radices radices{choices.at(i / count / count), choices.at(i / count % count), choices.at(i % count)};
            Radices& best = all.try_emplace(lastRadix * radices[0] * radices[1] * radices[2], radices).first->second;
            best = passesOf(radices) < passesOf(best) ? radices : best;
        }
        return all;
    }();
    return lengths;
}

/// For each of the first half of the frequencies: its position in a digit-reversed line, and that of its negative.
std::vector<IndexPair> positionsOf(int length)
{
    const Radices radices = fftLengths().at(length);
    const auto positionOf = [&](int frequency) {
        int position = 0;
        for (const int radix : {radices[0], radices[1], radices[2], lastRadix})
            position = position * radix + std::exchange(frequency, frequency / radix) % radix;
        return position;
    };
    std::vector<IndexPair> positions;
    for (int frequency = 0; frequency <= length / 2; ++frequency)
        positions.push_back({positionOf(frequency), positionOf((length - frequency) % length)});
    std::ranges::sort(positions); // Any order will do, and this one spreads over the banks of local memory.
    return positions;
}

int indexWithin(int index, int size)
{
    return index >= 0 && index < size ? index : -1;
}

int wrapped(int index, int period)
{
    return (index % period + period) % period;
}

} // namespace

BlockConvolution::BlockConvolution(opencl::Recorder& recorder, Triple size, Triple filterSize,
                                   std::array<Border, 3> borders)
    : recorder_(recorder)
{
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        Axis& axis = axes_.at(i);
        axis.size = size.at(i);
        axis.radius = filterSize.at(i) / 2;
        axis.border = borders.at(i);
        axis.margin = axis.border == Border::Open ? axis.radius : 0;
        if (i == 2 && axis.radius == 0)
            axis.blocks = axis.size; // Each slice on its own
        else
            planAxis(axis, i == 0 ? "restore/spectrum.cl#rows" : "restore/spectrum.cl#columns", filterSize.at(i));
        axis.roots = {directionTable(recorder, axis.length, -360).id};
    }
    pitch_ = ceilDiv(axes_[0].length / 2 + 1, maxLines) * maxLines;
    positions_ = recorder.constants<IndexPair>(positionsOf(axes_[0].length));
    spectrum_ =
        recorder.tileBuffer<std::array<float, 2>>(filterLength() * axes_[0].blocks * axes_[1].blocks * axes_[2].blocks);
    forward_ = tablesFor(false);
    backward_ = tablesFor(true);
}

void BlockConvolution::planAxis(Axis& axis, std::string_view section, int filterSide)
{
    const opencl::TuningParameters tuned = recorder_.tuning().parametersFor(section);
    // A new length needs new kernels, so the choice changes only in steps while a slider moves the filter's size.
    const int radius = ceilDiv(axis.radius, 4) * 4;
    const int extent = axis.size + (axis.border == Border::Open ? 2 * radius : 0);
    double lowestCost = INFINITY;
    for (const auto& [length, radices] : fftLengths()) {
        const bool isPeriod = axis.border == Border::Wrap && length == axis.size && filterSide <= length;
        if (length > tuned.at("MAX_LENGTH") || (length <= 2 * radius && !isPeriod))
            continue;
        const int blocks = isPeriod || length >= axis.size + 2 * radius ? 1 : ceilDiv(extent, length - 2 * radius);
        constexpr double memoryInPasses = 8;
        if (const double cost = 1.0 * blocks * (length + maxLines) * (memoryInPasses + passesOf(radices));
            cost < lowestCost)
            std::tie(lowestCost, axis.length, axis.blocks) = std::tuple(cost, length, blocks);
    }
    axis.lines = std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(tuned.at("POINTS") / axis.length))),
                            tuned.at("MIN_LINES"), maxLines);
    const Radices radices = fftLengths().at(axis.length);
    axis.program = recorder_.program(section, {{"LINES", std::to_string(axis.lines)},
                                               {"RADIX_0", std::to_string(radices[0])},
                                               {"RADIX_1", std::to_string(radices[1])},
                                               {"RADIX_2", std::to_string(radices[2])}});
}

std::vector<IndexPair> BlockConvolution::Axis::slotsBetween(int fromMargin, int toMargin) const
{
    // In a single block the transform's own wrapping does no harm: it is wanted, or it meets only zeros.
    const bool isWhole = blocks == 1 && (border == Border::Open || (border == Border::Wrap && length == size));
    const int skipped = isWhole ? 0 : radius;
    const auto sourceOf = [&](int position) {
        if (border == Border::Open)
            return indexWithin(position + fromMargin, size + 2 * fromMargin);
        return border == Border::Wrap ? wrapped(position, size)
                                      : std::min(wrapped(position, 2 * size), wrapped(-1 - position, 2 * size));
    };
    std::vector<IndexPair> slots;
    for (int slot = 0; slot < blocks * length; ++slot) {
        const auto [block, point] = std::div(slot, length);
        const int position = block * (length - 2 * skipped) + point - skipped - (isWhole ? margin : toMargin);
        const bool isValid = point >= skipped && point < length - skipped;
        slots.push_back({sourceOf(position), isValid ? indexWithin(position + toMargin, size + 2 * toMargin) : -1});
    }
    return slots;
}

BlockConvolution::Tables BlockConvolution::tablesFor(bool isBack)
{
    Tables tables{};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        const Axis& axis = axes_.at(i);
        const int fromMargin = isBack ? 0 : axis.margin;
        const int toMargin = isBack ? axis.margin : 0;
        tables.slots.at(i) = recorder_.constants<IndexPair>(axis.slotsBetween(fromMargin, toMargin));
        tables.from.at(i) = axis.size + 2 * fromMargin;
        tables.to.at(i) = axis.size + 2 * toMargin;
        tables.blocks.at(i) = axis.blocks;
    }
    return tables;
}

float BlockConvolution::gain() const
{
    return static_cast<float>(1.0 * axes_[0].length * axes_[1].length * axes_[2].length);
}

std::size_t BlockConvolution::filterLength() const
{
    return GridSize{pitch_, axes_[1].length, axes_[2].length}.pixels();
}

void BlockConvolution::transformFilter(const Psf& psf, Spectrum filter, const Round& round)
{
    Tables tables{.from = {psf.size.width, psf.size.height, psf.size.depth}, .blocks = {1, 1, 1}};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        const int side = tables.from.at(i);
        std::vector<IndexPair> slots(axes_.at(i).length);
        for (int point = 0; point < std::ssize(slots); ++point)
            slots[point] = {indexWithin((point + side / 2) % axes_.at(i).length, side), -1};
        tables.slots.at(i) = recorder_.constants<IndexPair>(slots);
    }
    std::vector<float> scaled = psf.values;
    for (float& value : scaled)
        value /= gain();
    transformRows(recorder_.constants<float>(scaled), tables, filter, round);
    for (std::size_t along = 1; along < axes_.size() && axes_.at(along).length > 1; ++along)
        transformColumns(along, tables, filter, Forward, spectrum_, round);
}

void BlockConvolution::blur(Floats estimate, Spectrum filter, const Round& round, RowTask task, Floats other,
                            Floats output)
{
    convolve(estimate, forward_, filter, Multiply, round, task, other, output);
}

void BlockConvolution::blurBack(Floats observation, Spectrum filter, const Round& round, RowTask task, Floats other,
                                Floats output)
{
    convolve(observation, backward_, filter, MultiplyByConjugate, round, task, other, output);
}

std::pair<BlockConvolution::SpectrumRows, opencl::Grid> BlockConvolution::rowsOf(Triple size, Triple blocks) const
{
    const SpectrumRows rows{size[0], size[1],           blocks[1] * axes_[1].length, blocks[2] * axes_[2].length,
                            pitch_,  blocks[0] * pitch_};
    return {rows, axes_[0].program.groups(ceilDiv(rows.slotsY * rows.slotsZ, 2 * axes_[0].lines), blocks[0])};
}

void BlockConvolution::transformRows(Floats input, const Tables& tables, Spectrum spectrum, const Round& round)
{
    const Axis& axis = axes_[0];
    const auto [rows, grid] = rowsOf(tables.from, tables.blocks);
    recorder_.launch(axis.program, "transformRealRows", grid, input, rows, tables.slots[0], tables.slots[1],
                     tables.slots[2], axis.roots, positions_, round.levels, round.number, spectrum);
}

void BlockConvolution::transformColumns(std::size_t along, const Tables& tables, Spectrum spectrum, ColumnTask task,
                                        Spectrum filter, const Round& round)
{
    const Axis& axis = axes_.at(along);
    const int rowPitch = tables.blocks[0] * pitch_;
    const bool isAlongY = along == 1;
    const SpectrumColumns columns{rowPitch * (isAlongY ? 1 : tables.blocks[1] * axes_[1].length), pitch_, rowPitch,
                                  isAlongY ? 1 : axes_[1].length};
    const int segments = tables.blocks[2] * (isAlongY ? tables.blocks[1] * axes_[2].length : 1);
    opencl::Grid grid = axis.program.groups(columns.stride / axis.lines * segments);
    constexpr double workPerPoint = 600; // Of all kernels of a convolution, in multiply-adds of a direct one
    grid.work = task == Forward || task == Inverse ? 0 : workPerPoint * columns.stride * segments * axis.length;
    recorder_.launch(axis.program, "transformColumns", grid, spectrum, columns, axis.roots, task, filter, round.levels,
                     round.number);
}

void BlockConvolution::convolve(Floats input, const Tables& tables, Spectrum filter, ColumnTask product,
                                const Round& round, RowTask task, Floats other, Floats output)
{
    transformRows(input, tables, spectrum_, round);
    if (axes_[2].length == 1) {
        transformColumns(1, tables, spectrum_, product, filter, round);
    } else {
        transformColumns(1, tables, spectrum_, Forward, filter, round);
        transformColumns(2, tables, spectrum_, product, filter, round);
        transformColumns(1, tables, spectrum_, Inverse, filter, round);
    }
    const Axis& axis = axes_[0];
    const auto [rows, grid] = rowsOf(tables.to, tables.blocks);
    recorder_.launch(axis.program, "restoreRealRows", grid, spectrum_, rows, tables.slots[0], tables.slots[1],
                     tables.slots[2], axis.roots, positions_, round.levels, round.number, task, other, output);
}

} // namespace ocellus::ops
