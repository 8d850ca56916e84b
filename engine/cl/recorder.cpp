#include "engine/cl/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ocellus {
namespace {

constexpr std::size_t mostLists = 64;

Extent extentOf(int x, int y, int z)
{
    return {static_cast<std::size_t>(x), static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
}

} // namespace

Define sampleDefine(SampleType type)
{
    if (type == SampleType::UInt8)
        return {"SAMPLE", "uchar"};
    return {"SAMPLE", type == SampleType::UInt16 ? "ushort" : "float"};
}

int Program::shape(std::string_view name) const
{
    const auto found = shapes.find(name);
    if (found == shapes.end())
        throw std::logic_error(fmt::format("the tuning table has no {} for {}", name, file));
    return found->second;
}

Grid Program::plane(int width, int height, int depth) const
{
    return {extentOf(width, height, depth), extentOf(shape("GROUP_X"), shape("GROUP_Y"), 1)};
}

Grid Program::groups(int across, int down) const
{
    return {extentOf(across * shape("GROUP"), down, 1), extentOf(shape("GROUP"), 1, 1)};
}

Grid Program::itemsOver(std::size_t count) const
{
    return groupsOver(partsOf<std::size_t>(count, shape("GROUP")));
}

Grid Program::groupsOver(std::size_t count) const
{
    return groups(static_cast<int>(std::clamp<std::size_t>(count, 1, shape("GROUPS"))));
}

Recorder::Recorder(const Tuning& tuning, PixelFormat input, const Tile& tile, std::vector<std::uint32_t> demands)
    : tuning_(tuning), tile_(tile), demands_(std::move(demands))
{
    input_ = image(input.shape, input.type);
}

Program Recorder::program(std::string_view section, std::initializer_list<Define> defines) const
{
    Program program{.file = section.substr(0, section.find('#')), .shapes = tuning_.shapesFor(section)};
    for (const auto& [name, size] : program.shapes)
        program.options += fmt::format(" -D {}={}", name, size);
    for (const Define& define : defines)
        program.options += fmt::format(" -D {}={}", define.name, define.text);
    return program;
}

DeviceImage Recorder::image(Shape shape, SampleType type)
{
    return {add({BufferPlan::Kind::OfTile, PixelFormat{shape, type}.bytes()}), shape, type};
}

DeviceImage Recorder::constantPicture(const Image& picture)
{
    const PixelFormat format{{tile_.area.width(), tile_.area.height(), picture.shape().channels}, picture.type()};
    return {add({BufferPlan::Kind::Constant, format.bytes(), picture, true}), format.shape, format.type};
}

std::size_t Recorder::oneIn(std::size_t pixels) const
{
    // Where memory is so short that there are tiles, a second try is better than room that stays empty.
    constexpr std::size_t thrift = 16;
    return Shape{tile_.picture.width, tile_.picture.height}.pixels() / (tile_.isOnly ? pixels : thrift * pixels);
}

Buffer<std::uint32_t> Recorder::filled(std::size_t count, std::uint32_t value)
{
    const auto words = buffer<std::uint32_t>(count);
    fills_.push_back({words, static_cast<std::uint32_t>(count), value});
    return words;
}

void Recorder::specialise(const std::function<void()>& specialised, const std::function<void()>& standIn)
{
    casting_ = Casting::Specialised;
    specialised();
    casting_ = Casting::StandIn;
    standIn();
    casting_ = Casting::Only;
}

void Recorder::launchAsIs(Launch launch)
{
    launch.cadence = Cadence::EachTile;
    launch.pass = recording_.passes - 1;
    recording_.launches.push_back(std::move(launch));
}

Recording Recorder::finish(DeviceImage output) &&
{
    recording_.output = output;
    if (launchesBeforeReports_)
        recording_.launchesAfterReports = recording_.launches.size() - *launchesBeforeReports_;
    putFillsFirst();
    return std::move(recording_);
}

void Recorder::putFillsFirst()
{
    constexpr std::size_t together = 4; // As in fill.cl
    const Program fill = program("common/fill.cl");
    for (std::size_t first = 0; first < fills_.size(); first += together) {
        std::array<Buffer<std::uint32_t>, together> words;
        words.fill(fills_[first].words);
        std::array<std::uint32_t, together> counts{};
        std::array<std::uint32_t, together> values{};
        for (std::size_t i = 0; i < together && first + i < fills_.size(); ++i)
            std::tie(words.at(i), counts.at(i), values.at(i)) =
                std::tuple(fills_[first + i].words, fills_[first + i].count, fills_[first + i].value);
        launch(fill, "fill", fill.itemsOver(partsOf<std::size_t>(std::ranges::max(counts), fill.shape("RUN"))),
               words[0], words[1], words[2], words[3], counts, values);
        recording_.launches.back().pass = 0;
        std::ranges::rotate(recording_.launches, recording_.launches.end() - 1);
    }
}

BufferId Recorder::add(BufferPlan plan)
{
    recording_.buffers.push_back(std::move(plan));
    return BufferId{recording_.buffers.size() - 1};
}

BufferId Recorder::addConstants(std::span<const std::byte> bytes)
{
    Image content({static_cast<int>(bytes.size()), 1}, SampleType::UInt8);
    std::ranges::copy(bytes, content.bytes().begin());
    return lasting(content);
}

ListInfo Recorder::addTileList(std::size_t guess)
{
    const ListInfo info = addList(guess);
    if (!tile_.isOnly) {
        const Program fill = program("common/fill.cl");
        launch(fill, "clearWord", fill.groups(1), counts(), info.counter);
        recording_.launches.back().cadence = Cadence::Survey;
    }
    return info;
}

ListInfo Recorder::addList(std::size_t guess)
{
    const std::size_t counter = recording_.capacities.size();
    if (counter == 0)
        recording_.counters = filled(mostLists, 0).id;
    if (counter == mostLists)
        throw std::logic_error("a step has more lists than counters");

    // More than the demand, so that the frames which follow fit too.
    auto capacity = static_cast<std::uint32_t>(std::max<std::size_t>(guess, 1));
    if (counter < demands_.size() && demands_[counter] > capacity)
        capacity = demands_[counter] + demands_[counter] / (tile_.isOnly ? 1 : 8);
    recording_.capacities.push_back(capacity);
    return {static_cast<std::uint32_t>(counter), capacity};
}

void Recorder::addLaunch(const Program& program, std::string_view kernel, const Grid& grid, Cadence cadence,
                         std::vector<Argument> arguments)
{
    const auto isOfTile = [this](const Argument& argument) {
        const auto* id = std::get_if<BufferId>(&argument);
        return id && recording_.buffers[indexOf(*id)].kind == BufferPlan::Kind::OfTile;
    };
    if (std::ranges::none_of(arguments, isOfTile))
        cadence = Cadence::Once;
    Launch launch{.file = program.file,
                  .text = program.text,
                  .options = program.options,
                  .kernel = kernel,
                  .group = grid.group,
                  .arguments = std::move(arguments),
                  .cadence = cadence,
                  .pass = recording_.passes - 1,
                  .casting = casting_};
    for (std::size_t axis = 0; axis < launch.items.size(); ++axis)
        launch.items.at(axis) = partsOf(grid.items.at(axis), grid.group.at(axis)) * grid.group.at(axis);

    const std::size_t rows = launch.items[1];
    const auto slices = static_cast<std::size_t>(std::max(1.0, std::ceil(grid.work / tuning_.workPerSlice())));
    const std::size_t rowsPerSlice = partsOf(rows / grid.group[1], slices) * grid.group[1];
    for (std::size_t row = 0; row < rows; row += rowsPerSlice) {
        launch.offset[1] = row;
        launch.items[1] = std::min(rowsPerSlice, rows - row);
        launch.work = grid.work * static_cast<double>(launch.items[1]) / static_cast<double>(rows);
        recording_.launches.push_back(launch);
    }
}

} // namespace ocellus
