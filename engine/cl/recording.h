#pragma once

#include "engine/core/detections.h"
#include "engine/core/image.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// What a step asks of a device, as plain data: buffers, launches, and the lists to bring back. It is recorded once, and
// played for every frame of the same format. So the kernels to compile and the memory to take are known beforehand.

namespace ocellus {

/// A place in Recording::buffers.
enum class BufferId : std::size_t {};

constexpr std::size_t indexOf(BufferId id)
{
    return static_cast<std::size_t>(id);
}

template <typename Element>
struct Buffer {
    BufferId id{};
};

/// The part of a picture that a recording is for, in the whole picture's coordinates. A picture that fits the device is
/// one tile.
struct Tile {
    Size imageSize; ///< Of the whole input
    Box area;       ///< The input that is on the device: what the core needs, with its halo
    Box core;       ///< The output that this tile answers for. The cores cover the output, and do not overlap.
    Size step;      ///< From one core to the next
    bool isWholeImage = true;
};

/// Pixels on the device: one plane after another, each in rows from the top with no padding.
struct DeviceImage {
    BufferId id{};
    Shape shape;
    SampleType type = SampleType::Float32;

    PixelFormat format() const { return {shape, type}; }
};

/// Where a list keeps its length among the step's counters, and how many items it has room for. A kernel's `List`.
struct ListInfo {
    std::uint32_t counter = 0;
    std::uint32_t capacity = 0;
};

/// Items that kernels append and count on the device. The count goes on past the capacity, which tells the executor
/// to run the frame again with more room.
template <typename Item>
struct AppendBuffer {
    Buffer<Item> items;
    ListInfo info;
};

struct BufferPlan {
    enum class Kind {
        PerTile,  ///< Made anew for each tile
        Shared,   ///< Lasts through all tiles and passes
        Constant, ///< Holds the tile's area of `content` if `isImage`, and else all of it
    };

    Kind kind = Kind::Shared;
    std::size_t bytes = 0;
    Image content;
    bool isImage = false;
};

/// A number, a vector or a struct, which is passed by value.
struct Scalar {
    std::vector<std::byte> bytes;

    template <typename Value>
    static Scalar of(std::span<const Value> values)
    {
        const std::span all = std::as_bytes(values);
        return {{all.begin(), all.end()}};
    }
};

/// An int: the index of the frame that the recording is played for.
struct FrameNumber {};

/// A plane of floats, which is copied into an image2d_t.
struct ImageArgument {
    BufferId plane{};
    Size size;
};

using Argument = std::variant<BufferId, Scalar, FrameNumber, ImageArgument>;
using Extent = std::array<std::size_t, 3>;

/// A picture in tiles is gone through in passes. Each runs its launches that are Once, and then goes over the tiles.
/// With one tile, all launches simply run in order.
enum class LaunchScope {
    Once,      ///< Any launch that touches no buffer of a tile
    EachTile,  ///< In this pass and in all later ones, which need its result again
    Reduction, ///< For each tile, in this pass only, since it adds to shared buffers
};

/// Some work is recorded twice over: for kernels with its sizes compiled in, and for general ones that give the same
/// result and stand in until those are ready.
enum class KernelVariant { Common, Specialised, Generic };

struct Launch {
    std::string_view file; ///< As in "filter/convolve.cl"; empty for a person's kernel
    std::string text;      ///< Source that follows the file's
    std::string options;   ///< For the compiler
    std::string_view kernel;
    Extent offset{0, 0, 0};
    Extent items{1, 1, 1};
    Extent group{1, 1, 1}; ///< Zeros leave it to the driver
    std::vector<Argument> arguments;
    double work = 0; ///< Multiply-adds, where they could be many
    LaunchScope scope = LaunchScope::Once;
    int pass = 0;
    KernelVariant variant = KernelVariant::Common;
};

/// A list to download, and how its items become findings.
struct Readback {
    BufferId items{};
    ListInfo list;
    std::size_t itemBytes = 0;
    std::function<void(std::span<const std::byte>, Detections&)> collect;
    bool isSlow = false; ///< Too slow for the engine thread
};

struct MemoryNeed {
    std::size_t total = 0;
    std::size_t largest = 0; ///< Of one buffer

    void add(std::size_t bytes)
    {
        total += bytes;
        largest = std::max(largest, bytes);
    }
};

struct Recording {
    static constexpr BufferId inputId{0};

    std::vector<BufferPlan> buffers;
    std::vector<Launch> launches;
    DeviceImage output;
    BufferId counters{};                   ///< Meaningful when there are lists
    std::vector<std::uint32_t> capacities; ///< Of each list, by its counter
    std::vector<Readback> readbacks;
    std::size_t launchesAfterReadbacks = 0; ///< The last ones, which the reports need not wait for
    int passes = 1;

    bool isPassThrough() const { return output.id == inputId; }

    MemoryNeed need() const
    {
        MemoryNeed all;
        for (const BufferPlan& buffer : buffers)
            all.add(buffer.bytes);
        return all;
    }
};

} // namespace ocellus
