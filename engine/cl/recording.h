#pragma once

#include "engine/core/findings.h"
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

struct PixelFormat {
    Shape shape;
    SampleType type = SampleType::Float32;

    std::size_t bytes() const { return shape.samples() * bytesPerSample(type); }
    bool operator==(const PixelFormat&) const = default;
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
struct DeviceList {
    Buffer<Item> items;
    ListInfo info;
};

struct BufferPlan {
    std::size_t bytes = 0;
    std::vector<std::byte> constants; ///< Empty for a buffer that kernels fill
};

struct Scalar {
    std::array<std::byte, 16> bytes{};
    std::size_t size = 0;
};

using Argument = std::variant<BufferId, Scalar>;
using Extent = std::array<std::size_t, 3>;

struct Launch {
    std::string_view file; ///< As in "filter/convolve.cl"
    std::string options;   ///< For the compiler
    std::string_view kernel;
    Extent offset{0, 0, 0};
    Extent items{1, 1, 1};
    Extent group{1, 1, 1};
    std::vector<Argument> arguments;
    double work = 0; ///< Multiply-adds, where they could be many
};

/// A list to download, and how its items become findings.
struct Report {
    BufferId items{};
    ListInfo list;
    std::size_t itemBytes = 0;
    std::function<void(std::span<const std::byte>, Findings&)> collect;
};

struct Recording {
    static constexpr BufferId inputId{0};

    std::vector<BufferPlan> buffers;
    std::vector<Launch> launches;
    DeviceImage output;
    BufferId counters{};                   ///< Meaningful when there are lists
    std::vector<std::uint32_t> capacities; ///< Of each list, by its counter
    std::vector<Report> reports;

    bool passesPictureOn() const { return output.id == inputId; }
};

} // namespace ocellus
