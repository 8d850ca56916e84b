#pragma once

#include "engine/base/geometry.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace ocellus::inline data {

/// The type of one channel's value in one pixel. Kernels read only the first three; see deviceTypeOf(). UInt32 also
/// serves for label images, in which each object's pixels hold its number.
enum class SampleType { UInt8, UInt16, Float32, Int16, Int32, UInt32, Float64 };

/// Calls `function` with a zero of the C++ type that corresponds to `type`.
template <typename Function>
decltype(auto) withSampleType(SampleType type, Function&& function)
{
    switch (type) {
    case SampleType::UInt8:
        return function(std::uint8_t{});
    case SampleType::UInt16:
        return function(std::uint16_t{});
    case SampleType::Int16:
        return function(std::int16_t{});
    case SampleType::Int32:
        return function(std::int32_t{});
    case SampleType::UInt32:
        return function(std::uint32_t{});
    case SampleType::Float64:
        return function(double{});
    default:
        return function(float{});
    }
}

/// The type in which a frame of that type is given to the first step.
constexpr SampleType deviceTypeOf(SampleType type)
{
    return type == SampleType::UInt8 || type == SampleType::UInt16 ? type : SampleType::Float32;
}

std::size_t bytesPerSample(SampleType type);

/// NumPy's name for the type, as in "uint8".
std::string_view nameOf(SampleType type);

/// An image's dimensions.
struct Shape {
    int width = 0;
    int height = 0;
    int channels = 1;

    Size size() const { return {width, height}; }
    std::size_t pixels() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    std::size_t samples() const { return pixels() * static_cast<std::size_t>(channels); }
    bool operator==(const Shape&) const = default;
};

/// An image's dimensions and sample type.
struct PixelFormat {
    Shape shape;
    SampleType type = SampleType::Float32;

    std::size_t pixelBytes() const { return shape.channels * bytesPerSample(type); }
    std::size_t bytes() const { return shape.pixels() * pixelBytes(); }
    bool operator==(const PixelFormat&) const = default;
};

/// Limits on input images. Within them, kernels can index pixels with an int.
constexpr std::uint64_t maxPixels = std::uint64_t{1} << 29;
constexpr std::uint64_t maxSide = std::uint64_t{1} << 20;
constexpr int maxChannels = 512;
constexpr std::uint64_t maxSamples = 3 * maxPixels;

/// Validates the dimensions from a file's header. Throws if they are empty or exceed the limits.
Shape checkedShape(std::uint64_t width, std::uint64_t height, int channels);

using Memory = std::shared_ptr<std::byte>;

/// Allocates uninitialised memory. The executor's allocator lets a decoder write straight into pinned memory.
using Allocator = std::function<Memory(std::size_t bytes)>;

Memory allocateOnHeap(std::size_t bytes);

/// An allocator with a buffer pool of its own, for a stream of frames. Fresh pages cost more than drawing on them.
Allocator pooledAllocator();

/// An image in host memory: top row first, no padding, channels interleaved. Copies share their pixels.
class Image {
public:
    Image() = default;
    Image(Shape shape, SampleType type, const Allocator& allocate = allocateOnHeap);

    Shape shape() const { return shape_; }
    SampleType type() const { return type_; }
    bool empty() const { return !memory_; }
    PixelFormat format() const { return {shape_, type_}; }

    static Image zeros(PixelFormat format, const Allocator& allocate = allocateOnHeap);

    /// An image with a shape and a type but no pixel data.
    static Image withoutPixels(PixelFormat format);

    /// For keeping the pixels alive while a device copies them.
    const Memory& memory() const { return memory_; }

    std::span<std::byte> bytes() { return {memory_.get(), byteCount()}; }
    std::span<const std::byte> bytes() const { return {memory_.get(), byteCount()}; }

    /// `Sample` must be the C++ type of type().
    template <typename Sample>
    std::span<Sample> samples()
    {
        return {reinterpret_cast<Sample*>(memory_.get()), shape_.samples()};
    }

    template <typename Sample>
    std::span<const Sample> samples() const
    {
        return {reinterpret_cast<const Sample*>(memory_.get()), shape_.samples()};
    }

    /// Calls `function` with a span of the samples in their own type.
    template <typename Function>
    decltype(auto) visit(Function&& function) const
    {
        return withSampleType(type_, [&]<typename Sample>(Sample) { return function(samples<Sample>()); });
    }

    float at(int x, int y, int channel = 0) const { return static_cast<float>(exactlyAt(x, y, channel)); }
    double exactlyAt(int x, int y, int channel) const;

    /// A copy of one channel.
    Image channel(int index, const Allocator& allocate = allocateOnHeap) const;

    /// Copies the channels of `from`, which has the same size and type, to those from `first` on.
    void setChannels(int first, const Image& from);

    /// A deep copy.
    Image clone(const Allocator& allocate = allocateOnHeap) const;

    /// A copy of `part`, which must lie within the image.
    Image cropped(const Box& part) const;

    /// Converts to another sample type, rounding and clamping for integers. Shares the pixels if the type is the same.
    Image as(SampleType type) const;

private:
    std::size_t byteCount() const { return shape_.samples() * bytesPerSample(type_); }

    Shape shape_;
    SampleType type_ = SampleType::UInt8;
    Memory memory_;
};

} // namespace ocellus::inline data
