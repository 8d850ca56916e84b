#include "engine/api/result_builder.h"

#include "engine/api/errors.h"
#include "engine/base/text.h"
#include "engine/batch/batch_files.h"
#include "engine/data/mosaic.h"
#include "engine/io/label_file.h"
#include "engine/platform/host_limits.h"

#include <atomic>

namespace ocellus::api {
namespace {

constexpr std::size_t maxUnrequestedBytes = std::size_t{256} << 20;

/// A downloaded image is in pinned memory, which is scarce. A caller who holds on to many gets copies.
Memory shareOrCopy(const Image& image)
{
    constexpr std::size_t maxSharedBytes = std::size_t{256} << 20;
    static std::atomic<std::size_t> sharedBytes = 0;
    const std::size_t bytes = image.bytes().size();
    if (bytes > maxSharedBytes) // Too large to have been pinned
        return image.memory();
    if (sharedBytes + bytes > maxSharedBytes)
        return image.clone().memory();
    sharedBytes += bytes;
    return {image.memory().get(), [owner = image.memory(), bytes](std::byte* /*pixels*/) { sharedBytes -= bytes; }};
}

FrameInfo frameInfoOf(const FrameResult& result)
{
    const Frame& frame = result.frame;
    FrameInfo info{frame.source, result.measurements.group, frame.index, frame.time};
    if (frame.pixelSize)
        info.voxelSize = {frame.pixelSize->x, frame.pixelSize->y, frame.pixelSize->z};
    if (frame.series)
        std::ranges::transform(frame.series->channels, std::back_inserter(info.channels), &Channel::name);
    for (const auto& [setting, value, step, option] : result.detections.automatic) {
        if (std::isfinite(value))
            info.automatic.push_back(
                {step + 1, std::string(setting), option.empty() ? SettingValue(value) : std::string(option)});
    }
    if (result.motion && result.motion->isPlaced)
        info.motion = result.motion->matrix;
    if (frame.mosaic)
        std::ranges::transform(frame.mosaic->layout.tiles, std::back_inserter(info.tiles), &MosaicLayout::Tile::corner);
    return info;
}

std::function<Array()> refusing(std::string reason)
{
    return [reason = std::move(reason)]() -> Array { throw Error(Error::Kind::Usage, reason); };
}

} // namespace

const Array& Table::column(std::string_view columnName) const
{
    return withPublicErrors([&] { return &findByName(columns, "column", columnName, &Column::name); })->values;
}

const Table& Result::table(std::string_view name) const
{
    return *withPublicErrors([&] { return &findByName(tables, "table", name, &Table::name); });
}

Array ResultBuilder::Stack::asArray(Memory memory) const
{
    Array array{std::move(memory), static_cast<DataType>(format.type)};
    if (count > 1)
        array.shape.push_back(count);
    array.shape.push_back(format.shape.height);
    array.shape.push_back(format.shape.width);
    if (format.shape.channels > 1)
        array.shape.push_back(format.shape.channels);
    return array;
}

ResultBuilder::ResultBuilder(const batch::Batch& batch, int frameCount, std::optional<bool> keepsImage)
    : batch_(batch), frameCount_(frameCount), dropsImage_(keepsImage == false),
      needsImage_(keepsImage.value_or(tablesOf(batch.pipeline).tables.empty() && batch.outputs.framePaths().empty()))
{
}

void ResultBuilder::add(const FrameResult& result)
{
    current_.frames.push_back(frameInfoOf(result));
    auto& tables = current_.tables;
    for (const data::Table& table : result.detections.tables) {
        auto named = std::ranges::find(tables, table.schema().name, [](const auto& any) { return any.first; });
        if (named == tables.end())
            named = tables.insert(named, {table.schema().name, {}});
        named->second.add(table, result);
    }
    if (!dropsImage_)
        addImage(result);
    if (result.detections.find(ShapeKind::Particle))
        addParticles(result);
}

bool ResultBuilder::admit(Stack& stack, PixelFormat format) const
{
    if (!stack.refusal.empty())
        return false;
    if (stack.count++ == 0)
        stack.format = format;
    const std::size_t maxBytes = needsImage_ ? platform::hostMemory().bytes / 2 : maxUnrequestedBytes;
    if (format != stack.format)
        stack.refusal = "The frames differ in size or type, so they make no single array. Take them one by one.";
    else if (frameCount_ > 1 && format.bytes() > maxBytes / frameCount_)
        stack.refusal = fmt::format("The images of all frames would take more than {}. Take the frames one by one{}.",
                                    formatBytes(maxBytes), needsImage_ ? "" : ", or ask for the image to be kept");
    return stack.refusal.empty();
}

void ResultBuilder::addImage(const FrameResult& result)
{
    Stack& stack = current_.image;
    if (result.frame.mosaic && result.frame.mosaic->render)
        stack.refusal = "The mosaic is streamed, so it makes no array. Write it to an .ome.tif file.";
    if (!admit(stack, result.image.format())) {
        current_.pixels = nullptr;
        if (needsImage_)
            throw base::Error(ErrorKind::Usage, "{}", stack.refusal);
        return;
    }
    const Image image = batch::withMissingAsZero({.frame = result.frame, .image = result.image}, batch_.pipeline).image;
    if (frameCount_ == 1) {
        current_.pixels = shareOrCopy(image);
        return;
    }
    if (!current_.pixels)
        current_.pixels = allocateOnHeap(frameCount_ * image.bytes().size());
    std::ranges::copy(image.bytes(), current_.pixels.get() + (stack.count - 1) * image.bytes().size());
}

// Only the masks are kept, since most callers never ask for the label image.
void ResultBuilder::addParticles(const FrameResult& result)
{
    const data::Table& own = *result.detections.find(ShapeKind::Particle);
    const auto [width, height] = result.frame.image.shape().size();
    if (own.find(Role::Step))
        current_.labels.refusal = "A label image holds the particles of one step, and the pipeline has several.";
    if (!admit(current_.labels, {{width, height}, SampleType::UInt32}))
        current_.particles.clear();
    else if (own.schema().isVolumetric())
        current_.particles.emplace_back(*slices_.withVolumeRows(result).detections.find(ShapeKind::Particle),
                                        result.slice.value_or(0));
    else
        current_.particles.emplace_back(own, 0);
}

Result ResultBuilder::take()
{
    Collected all = std::exchange(current_, {});
    Result result{.frames = std::move(all.frames), .warnings = std::move(all.warnings)};
    for (auto& [name, table] : all.tables)
        result.tables.push_back(std::move(table).finish(name));

    if (all.pixels)
        result.image = [array = all.image.asArray(all.pixels)] { return array; };
    else
        result.image = refusing(all.image.refusal.empty() ? "No image was kept." : all.image.refusal);

    if (all.particles.empty()) {
        result.labels = refusing(all.labels.refusal.empty() ? "For a label image, the pipeline needs a particles step."
                                                            : all.labels.refusal);
        return result;
    }
    result.labels = [stack = all.labels, particles = std::move(all.particles)] {
        const Memory memory = allocateOnHeap(stack.count * stack.format.bytes());
        for (std::byte* to = memory.get(); const auto& [table, slice] : particles) {
            const Image labels = io::labelImageOf(table, stack.format.shape.size(), slice);
            to = std::ranges::copy(labels.bytes(), to).out;
        }
        return stack.asArray(memory);
    };
    return result;
}

} // namespace ocellus::api
