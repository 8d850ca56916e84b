#pragma once

#include "engine/data/detections.h"
#include "engine/data/image.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// A step's GPU work as plain data: buffers, launches and readbacks. It is recorded once and replayed for every frame of
// the same format, so the kernels to compile and the memory needed are known in advance.

namespace ocellus::opencl {

/// An index into Recording::buffers.
enum class BufferId : std::size_t {};

constexpr std::size_t indexOf(BufferId id)
{
    return static_cast<std::size_t>(id);
}

/// A typed handle to a recorded buffer.
template <typename Element>
struct Buffer {
    BufferId id{};
};

/// The part of an image that a recording processes, in full-image coordinates. An image that fits the device is one
/// tile.
struct Tile {
    Size imageSize; ///< Of the full input
    Box area;       ///< The input region on the device: what the core needs, including its halo
    Box core;       ///< The output region of this tile. The cores cover the output without overlap.
    Size step;      ///< The stride from one core to the next
    bool isWholeImage = true;
};

/// An image on the device: planar channels, each row-major from the top, without padding.
struct DeviceImage {
    BufferId id{};
    Shape shape;
    SampleType type = SampleType::Float32;

    PixelFormat format() const { return {shape, type}; }
};

/// The index of a list's length among the step's counters, and its capacity. Matches `List` in the kernels.
struct ListInfo {
    std::uint32_t counter = 0;
    std::uint32_t capacity = 0;
};

/// A list that kernels append to on the device. Its counter keeps counting past the capacity, which tells the executor
/// to run the frame again with a larger list.
template <typename Item>
struct AppendBuffer {
    Buffer<Item> items;
    ListInfo info;
};

/// The size, lifetime and initial content of a buffer to allocate.
struct BufferPlan {
    enum class Kind {
        PerTile,  ///< Allocated for each tile
        Shared,   ///< Shared by all tiles and passes
        Constant, ///< Initialised from `content`: the tile's area if `isImage`, otherwise all of it
        Further,  ///< The tile's area of an earlier step's output
    };

    Kind kind = Kind::Shared;
    std::size_t bytes = 0;
    Image content;
    bool isImage = false;
};

/// A kernel argument passed by value: a number, vector or struct.
struct Scalar {
    std::vector<std::byte> bytes;

    template <typename Value>
    static Scalar of(std::span<const Value> values)
    {
        const std::span all = std::as_bytes(values);
        return {{all.begin(), all.end()}};
    }
};

/// A placeholder for an int argument, which receives the current frame's index.
struct FrameNumber {};

/// An image2d_t argument, copied from a buffer that holds one float plane.
struct ImageArgument {
    BufferId plane{};
    Size size;
};

using Argument = std::variant<BufferId, Scalar, FrameNumber, ImageArgument>;
using Extent = std::array<std::size_t, 3>;

/// When a launch runs in a tiled image. Each pass runs its Once launches and then loops over the tiles. With a single
/// tile, all launches simply run in order.
enum class LaunchScope {
    Once,      ///< Once in its pass: any launch that uses no per-tile buffer
    EachTile,  ///< For each tile, in this pass and in all later ones, which need its result again
    Reduction, ///< For each tile, in this pass only, since it accumulates into shared buffers
};

/// Some work is recorded twice: Specialised kernels have its sizes compiled in, and Generic ones give the same result
/// and run until those are compiled. Common launches always run.
enum class KernelVariant { Common, Specialised, Generic };

/// One recorded kernel launch.
struct Launch {
    std::string_view file; ///< For example "filter/convolve.cl"; empty for a user kernel
    std::string text;      ///< Source appended to the file's
    std::string options;   ///< Compiler options
    std::string_view kernel;
    Extent offset{0, 0, 0};
    Extent items{1, 1, 1};
    Extent group{1, 1, 1}; ///< All zero lets the driver choose
    std::vector<Argument> arguments;
    double work = 0; ///< Multiply-adds, if the kernel may run long
    LaunchScope scope = LaunchScope::Once;
    int pass = 0;
    KernelVariant variant = KernelVariant::Common;
    bool isAfterReadbacks = false; ///< The readbacks need not wait for it
};

/// A list or a whole buffer to download.
struct Readback {
    BufferId items{};
    std::optional<ListInfo> list;
    std::size_t itemBytes = 0;
};

/// A readback's index in its recording.
template <typename Item>
struct Download {
    std::size_t index = 0;
};

/// What one frame's readbacks brought to the host.
struct Downloads {
    std::vector<std::span<const std::byte>> bytes;

    template <typename Item>
    std::span<const Item> operator[](Download<Item> download) const
    {
        const std::span<const std::byte> own = bytes[download.index];
        return {reinterpret_cast<const Item*>(own.data()), own.size() / sizeof(Item)};
    }
};

/// Converts downloads to detections, on the host.
struct Collector {
    std::function<void(const Downloads&, Detections&)> collect;
    bool isSlow = false; ///< Run it on a worker instead of the executor's thread
};

/// A device memory requirement, in bytes.
struct MemoryNeed {
    std::size_t total = 0;
    std::size_t largest = 0; ///< The largest single buffer

    void add(std::size_t bytes)
    {
        total += bytes;
        largest = std::max(largest, bytes);
    }
};

/// The buffers, launches and readbacks of one step, for one tile and input format.
struct Recording {
    static constexpr BufferId inputId{0};

    std::vector<BufferPlan> buffers;
    std::vector<Launch> launches;
    Box inputArea; ///< The part of the full input that the buffer `inputId` holds
    DeviceImage output;
    BufferId counters{};                   ///< Valid only if there are lists
    std::vector<std::uint32_t> capacities; ///< Of each list, indexed by its counter
    std::vector<Readback> readbacks;
    std::vector<Collector> collectors;
    std::vector<AutomaticValue> automatic; ///< Those that the host chose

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

} // namespace ocellus::opencl
