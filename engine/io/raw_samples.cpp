#include "engine/io/raw_samples.h"

#include "engine/data/opencv_view.h"

#include <opencv2/core.hpp>

#include <cmath>
#include <limits>

namespace ocellus::io {
namespace {

/// IEEE 754 with the given widths: half floats, and TIFF's 24-bit ones.
double narrowFloat(std::uint64_t word, int exponentBits, int fractionBits)
{
    const int top = (1 << exponentBits) - 1;
    const auto exponent = static_cast<int>(word >> fractionBits) & top;
    const double fraction = std::ldexp(word & ((1U << fractionBits) - 1), -fractionBits);
    double size = std::ldexp(exponent == 0 ? 2 * fraction : 1 + fraction, exponent - top / 2);
    if (exponent == top)
        size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    return word >> (exponentBits + fractionBits) ? -size : size;
}

std::uint64_t wordAt(const RawFormat& format, const std::byte* bytes, std::size_t index)
{
    const auto bits = static_cast<std::size_t>(format.bits);
    std::uint64_t word = 0;
    if (bits % 8 != 0 || (bits > 32 && bits < 64)) {
        for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
            word = word << 1 | (std::to_integer<unsigned>(bytes[bit / 8]) >> (7 - bit % 8) & 1);
        return word;
    }
    const std::size_t count = bits / 8;
    for (std::size_t i = 0; i < count; ++i)
        word = word << 8 |
               std::to_integer<unsigned>(bytes[index * count + (format.order == std::endian::big ? i : count - 1 - i)]);
    return word;
}

} // namespace

bool RawFormat::isSupported() const
{
    return kind == Kind::Float ? bits == 16 || bits == 24 || bits == 32 || bits == 64 : bits >= 1 && bits <= 64;
}

SampleType RawFormat::sampleType() const
{
    if (bits > 32)
        return SampleType::Float64;
    if (kind == Kind::Float)
        return SampleType::Float32;
    if (kind == Kind::Signed)
        return bits > 16 ? SampleType::Int32 : SampleType::Int16;
    if (bits > 16)
        return SampleType::UInt32;
    return bits > 8 ? SampleType::UInt16 : SampleType::UInt8;
}

bool RawFormat::isNative() const
{
    const bool sameKind = bits <= 32 || kind == Kind::Float;
    return sameKind && static_cast<std::size_t>(bits) == 8 * bytesPerSample(sampleType()) &&
           (bits == 8 || order == std::endian::native);
}

double RawFormat::valueAt(const std::byte* bytes, std::size_t index) const
{
    const std::uint64_t word = wordAt(*this, bytes, index);
    if (kind == Kind::Unsigned)
        return static_cast<double>(word);
    if (kind == Kind::Signed)
        return static_cast<double>(static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits));
    if (bits == 64)
        return std::bit_cast<double>(word);
    if (bits == 32)
        return std::bit_cast<float>(static_cast<std::uint32_t>(word));
    return bits == 16 ? narrowFloat(word, 5, 10) : narrowFloat(word, 7, 16);
}

Image withChannels(const Image& image, std::span<const int> order, const Allocator& allocate)
{
    Image result({image.shape().width, image.shape().height, static_cast<int>(order.size())}, image.type(), allocate);
    std::vector<int> fromTo;
    for (int to = 0; const int from : order)
        fromTo.insert(fromTo.end(), {from, to++});
    const cv::Mat source = asMat(image);
    cv::Mat target = asMat(result);
    cv::mixChannels(&source, 1, &target, 1, fromTo.data(), order.size());
    return result;
}

} // namespace ocellus::io
