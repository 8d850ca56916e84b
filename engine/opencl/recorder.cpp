#include "engine/opencl/recorder.h"

#include "engine/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ocellus::opencl {
namespace {

constexpr std::size_t maxLists = 256;

Extent extentOf(int x, int y, int z)
{
    return {static_cast<std::size_t>(x), static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
}

} // namespace

Define sampleDefine(SampleType type)
{
    if (type == SampleType::UInt8)
        return {"SAMPLE", "uchar"};
    if (type == SampleType::UInt32)
        return {"SAMPLE", "uint"};
    return {"SAMPLE", type == SampleType::UInt16 ? "ushort" : "float"};
}

int Program::parameter(std::string_view name) const
{
    const auto found = parameters.find(name);
    if (found == parameters.end())
        throw std::logic_error(fmt::format("the tuning table has no {} for {}", name, file));
    return found->second;
}

Grid Program::plane(int width, int height, int depth) const
{
    return {extentOf(width, height, depth), extentOf(parameter("GROUP_X"), parameter("GROUP_Y"), 1)};
}

Grid Program::strips(Size size, int depth) const
{
    return plane(size.width, ceilDiv(size.height, parameter("ROWS")), depth);
}

Grid Program::groups(int across, int down) const
{
    return {extentOf(across * parameter("GROUP"), down, 1), extentOf(parameter("GROUP"), 1, 1)};
}

Grid Program::itemsOver(std::size_t count) const
{
    return groupsOver(ceilDiv<std::size_t>(count, parameter("GROUP")));
}

Grid Program::groupsOver(std::size_t count) const
{
    return groups(static_cast<int>(std::clamp<std::size_t>(count, 1, parameter("GROUPS"))));
}

Recorder::Recorder(const Tuning& tuning, PixelFormat input, const Tile& tile, std::vector<std::uint32_t> listLengths)
    : tuning_(tuning), tile_(tile), listLengths_(std::move(listLengths))
{
    input_ = image(input.shape, input.type);
}

Program Recorder::program(std::string_view section, std::initializer_list<Define> defines) const
{
    Program program{.file = section.substr(0, section.find('#')), .parameters = tuning_.parametersFor(section)};
    for (const auto& [name, size] : program.parameters)
        program.options += fmt::format(" -D {}={}", name, size);
    for (const Define& define : defines)
        program.options += fmt::format(" -D {}={}", define.name, define.text);
    return program;
}

DeviceImage Recorder::image(Shape shape, SampleType type)
{
    return {add({BufferPlan::Kind::PerTile, PixelFormat{shape, type}.bytes()}), shape, type};
}

DeviceImage Recorder::constantImage(const Image& content)
{
    const PixelFormat format{{tile_.area.width(), tile_.area.height(), content.shape().channels}, content.type()};
    return {add({BufferPlan::Kind::Constant, format.bytes(), content, true}), format.shape, format.type};
}

DeviceImage Recorder::furtherInput()
{
    const auto [width, height] = tile_.imageSize;
    const auto [shape, type] =
        furtherFormat_.value_or(PixelFormat{{width, height, input_.shape.channels}, input_.type});
    if (shape.size() != tile_.imageSize)
        throw Error(ErrorKind::Usage, "its input is {}×{}, and the other image {}×{}", width, height, shape.width,
                    shape.height);
    const PixelFormat format{{tile_.area.width(), tile_.area.height(), shape.channels}, type};
    return {add({BufferPlan::Kind::Further, format.bytes()}), format.shape, type};
}

std::size_t Recorder::capacityForOneIn(std::size_t pixels) const
{
    // With tiling, memory is short, so an occasional retry is better than unused capacity.
    constexpr std::size_t tiledDivisor = 16;
    return Shape{tile_.imageSize.width, tile_.imageSize.height}.pixels() /
           (tile_.isWholeImage ? pixels : tiledDivisor * pixels);
}

Buffer<std::uint32_t> Recorder::filledBuffer(std::size_t count, std::uint32_t value)
{
    const auto words = buffer<std::uint32_t>(count);
    fills_.push_back({words, static_cast<std::uint32_t>(count), value});
    return words;
}

void Recorder::specialise(const std::function<void()>& specialised, const std::function<void()>& generic)
{
    variant_ = KernelVariant::Specialised;
    specialised();
    variant_ = KernelVariant::Generic;
    generic();
    variant_ = KernelVariant::Common;
}

void Recorder::launchUserKernel(Launch launch)
{
    launch.scope = LaunchScope::EachTile;
    launch.pass = recording_.passes - 1;
    recording_.launches.push_back(std::move(launch));
}

Recording Recorder::finish(DeviceImage output) &&
{
    recording_.output = output;
    recording_.inputArea = tile_.area;
    for (Launch& launch :
         std::span(recording_.launches).subspan(launchesBeforeReadbacks_.value_or(recording_.launches.size())))
        launch.isAfterReadbacks = true;
    putFillsFirst();
    return std::move(recording_);
}

void Recorder::putFillsFirst()
{
    constexpr std::size_t fillsPerLaunch = 4; // As in fill.cl
    const Program fill = program("common/fill.cl");
    for (std::size_t first = 0; first < fills_.size(); first += fillsPerLaunch) {
        std::array<Buffer<std::uint32_t>, fillsPerLaunch> words;
        words.fill(fills_[first].words);
        std::array<std::uint32_t, fillsPerLaunch> counts{};
        std::array<std::uint32_t, fillsPerLaunch> values{};
        for (std::size_t i = 0; i < fillsPerLaunch && first + i < fills_.size(); ++i)
            std::tie(words.at(i), counts.at(i), values.at(i)) =
                std::tuple(fills_[first + i].words, fills_[first + i].count, fills_[first + i].value);
        launch(fill, "fill", fill.itemsOver(ceilDiv<std::size_t>(std::ranges::max(counts), fill.parameter("RUN"))),
               words[0], words[1], words[2], words[3], counts, values);
        recording_.launches.back().pass = 0;
        std::ranges::rotate(recording_.launches, recording_.launches.end() - 1);
    }
}

void Recorder::onSharedImage(const std::function<void()>& work)
{
    isOnSharedImage_ = true;
    work();
    isOnSharedImage_ = false;
}

BufferId Recorder::add(BufferPlan plan)
{
    if (isOnSharedImage_ && plan.kind == BufferPlan::Kind::PerTile)
        plan.kind = BufferPlan::Kind::Shared;
    recording_.buffers.push_back(std::move(plan));
    return BufferId{recording_.buffers.size() - 1};
}

BufferId Recorder::addConstants(std::span<const std::byte> bytes)
{
    Image content({static_cast<int>(bytes.size()), 1}, SampleType::UInt8);
    std::ranges::copy(bytes, content.bytes().begin());
    return initializedBuffer(content);
}

ListInfo Recorder::addTileList(std::size_t estimate)
{
    const ListInfo info = addList(estimate);
    if (!tile_.isWholeImage) {
        const Program fill = program("common/fill.cl");
        launch(fill, "clearWord", fill.groups(1), counts(), info.counter);
        recording_.launches.back().scope = LaunchScope::Reduction;
    }
    return info;
}

ListInfo Recorder::addList(std::size_t estimate)
{
    const std::size_t counter = recording_.capacities.size();
    if (counter == 0)
        recording_.counters = filledBuffer(maxLists, 0).id;
    if (counter == maxLists)
        throw Error(ErrorKind::Usage, "its input has too many channels. Choose one with the channel step first.");

    // Add headroom, so that later frames fit too.
    auto capacity = static_cast<std::uint32_t>(std::max<std::size_t>(estimate, 1));
    if (counter < listLengths_.size() && listLengths_[counter] > capacity) {
        // A faulty device may leave any number in a counter, which must not decide how much memory is taken.
        constexpr std::size_t maxItemsPerPixel = 16;
        const std::size_t pixels = Shape{tile_.imageSize.width, tile_.imageSize.height}.pixels();
        if (listLengths_[counter] > maxItemsPerPixel * (pixels + estimate))
            throw Error(ErrorKind::Device, "the device counted {} items, more than the image can hold.",
                        listLengths_[counter]);
        capacity = listLengths_[counter] + listLengths_[counter] / (tile_.isWholeImage ? 1 : 8);
    }
    recording_.capacities.push_back(capacity);
    return {static_cast<std::uint32_t>(counter), capacity};
}

void Recorder::addLaunch(const Program& program, std::string_view kernel, const Grid& grid, LaunchScope scope,
                         std::vector<Argument> arguments)
{
    const auto isPerTile = [this](const Argument& argument) {
        const auto* id = std::get_if<BufferId>(&argument);
        const BufferPlan::Kind kind = id ? recording_.buffers[indexOf(*id)].kind : BufferPlan::Kind::Shared;
        return kind == BufferPlan::Kind::PerTile || kind == BufferPlan::Kind::Further;
    };
    if (std::ranges::none_of(arguments, isPerTile))
        scope = LaunchScope::Once;
    Launch launch{.file = program.file,
                  .text = program.text,
                  .options = program.options,
                  .kernel = kernel,
                  .group = grid.group,
                  .arguments = std::move(arguments),
                  .scope = scope,
                  .pass = recording_.passes - 1,
                  .variant = variant_};
    for (std::size_t axis = 0; axis < launch.items.size(); ++axis)
        launch.items.at(axis) = ceilDiv(grid.items.at(axis), grid.group.at(axis)) * grid.group.at(axis);

    const std::size_t rows = launch.items[1];
    const auto slices = static_cast<std::size_t>(std::max(1.0, std::ceil(grid.work / tuning_.workPerSlice())));
    const std::size_t rowsPerSlice = ceilDiv(rows / grid.group[1], slices) * grid.group[1];
    for (std::size_t row = 0; row < rows; row += rowsPerSlice) {
        launch.offset[1] = row;
        launch.items[1] = std::min(rowsPerSlice, rows - row);
        launch.work = grid.work * static_cast<double>(launch.items[1]) / static_cast<double>(rows);
        recording_.launches.push_back(launch);
    }
}

} // namespace ocellus::opencl
