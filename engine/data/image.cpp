#include "engine/data/image.h"

#include "engine/base/buffer_pool.h"
#include "engine/base/error.h"

#include <opencv2/core/fast_math.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace ocellus::inline data {
namespace {

template <typename Sample>
Sample saturate(double value)
{
    if constexpr (std::is_floating_point_v<Sample>) {
        return static_cast<Sample>(value);
    } else if constexpr (std::is_unsigned_v<Sample> && sizeof(Sample) < sizeof(int)) {
        // Unlike llrint(), cvRound() is inlined. With this argument order, NaN becomes 0.
        return static_cast<Sample>(cvRound(std::min<double>(std::numeric_limits<Sample>::max(), std::max(0.0, value))));
    } else {
        using Limits = std::numeric_limits<Sample>;
        return std::isnan(value)
                   ? Sample{0}
                   : static_cast<Sample>(std::llrint(std::clamp<double>(value, Limits::min(), Limits::max())));
    }
}

} // namespace

std::size_t bytesPerSample(SampleType type)
{
    return withSampleType(type, [](auto sample) { return sizeof sample; });
}

std::string_view nameOf(SampleType type)
{
    constexpr std::array names{"uint8", "uint16", "float32", "int16", "int32", "uint32", "float64"};
    return names.at(static_cast<std::size_t>(type));
}

Shape checkedShape(std::uint64_t width, std::uint64_t height, int channels)
{
    if (width == 0 || height == 0)
        throw Error(ErrorKind::File, "it has no pixels ({}×{})", width, height);
    if (width > maxSide || height > maxSide || width * height > maxPixels) {
        throw Error(ErrorKind::File, "it claims {}×{} pixels, and the limit is {} megapixels, with {} on a side", width,
                    height, maxPixels / 1'000'000, maxSide);
    }
    if (channels > maxChannels || width * height * channels > maxSamples) {
        throw Error(ErrorKind::File,
                    "it has {} channels of {}×{} pixels, and the limit is {} channels and {} million samples a frame. "
                    "Choose one with --channel.",
                    channels, width, height, maxChannels, maxSamples / 1'000'000);
    }
    return {static_cast<int>(width), static_cast<int>(height), channels};
}

Allocator pooledAllocator()
{
    constexpr std::size_t maxIdleBytes = std::size_t{64} << 20;
    const auto make = [](std::size_t bytes) { return std::make_unique<Memory>(allocateOnHeap(bytes)); };
    return [pool = std::make_shared<BufferPool<Memory>>(make, maxIdleBytes)](std::size_t bytes) {
        const std::shared_ptr<Memory> block = pool->acquire(bytes);
        return Memory(block, block->get());
    };
}

Memory allocateOnHeap(std::size_t bytes)
{
    return {static_cast<std::byte*>(::operator new(bytes)), [](std::byte* memory) { ::operator delete(memory); }};
}

Image::Image(Shape shape, SampleType type, const Allocator& allocate)
    : shape_(shape), type_(type), memory_(allocate(byteCount()))
{
}

Image Image::zeros(PixelFormat format, const Allocator& allocate)
{
    Image image(format.shape, format.type, allocate);
    std::ranges::fill(image.bytes(), std::byte());
    return image;
}

Image Image::withoutPixels(PixelFormat format)
{
    return {format.shape, format.type, [](std::size_t) { return Memory(); }};
}

double Image::exactlyAt(int x, int y, int channel) const
{
    const std::size_t index = (static_cast<std::size_t>(y) * shape_.width + x) * shape_.channels + channel;
    return visit([index](auto values) { return static_cast<double>(values[index]); });
}

Image Image::channel(int index, const Allocator& allocate) const
{
    Image plane({shape_.width, shape_.height}, type_, allocate);
    visit([&]<typename Sample>(std::span<const Sample> all) {
        const std::span<Sample> own = plane.samples<Sample>();
        for (std::size_t pixel = 0; pixel < own.size(); ++pixel)
            own[pixel] = all[pixel * shape_.channels + index];
    });
    return plane;
}

void Image::setChannels(int first, const Image& from)
{
    from.visit([&]<typename Sample>(std::span<const Sample> given) {
        const int count = from.shape_.channels;
        Sample* own = samples<Sample>().data() + first;
        for (int channel = 0; channel < count; ++channel) {
            for (std::size_t pixel = 0; pixel < shape_.pixels(); ++pixel)
                own[pixel * shape_.channels + channel] = given[pixel * count + channel];
        }
    });
}

Image Image::clone(const Allocator& allocate) const
{
    Image copy(shape_, type_, allocate);
    std::ranges::copy(bytes(), copy.bytes().begin());
    return copy;
}

Image Image::cropped(const Box& part) const
{
    Image copy({part.width(), part.height(), shape_.channels}, type_);
    const std::size_t pixelBytes = format().pixelBytes();
    for (std::size_t row = 0; row < static_cast<std::size_t>(part.height()); ++row)
        std::copy_n(&bytes()[((part.top + row) * shape_.width + part.left) * pixelBytes], part.width() * pixelBytes,
                    &copy.bytes()[row * part.width() * pixelBytes]);
    return copy;
}

Image Image::as(SampleType type) const
{
    if (type == type_)
        return *this;
    Image converted(shape_, type);
    withSampleType(type, [&]<typename Sample>(Sample) {
        visit([&](auto values) {
            std::ranges::transform(values, converted.samples<Sample>().begin(),
                                   [](double value) { return saturate<Sample>(value); });
        });
    });
    return converted;
}

} // namespace ocellus::inline data
