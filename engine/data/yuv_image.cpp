#include "engine/data/yuv_image.h"

#include <algorithm>

namespace ocellus::inline data {

YuvGains YuvCoding::gains() const
{
    const float toRed = 2 * (1 - red) / (isFullRange ? 1 : studioChromaGain);
    const float toBlue = 2 * (1 - blue) / (isFullRange ? 1 : studioChromaGain);
    const float green = 1 - red - blue;
    return {isFullRange ? 0.0F : studioBlack,
            isFullRange ? 1 : 1 / studioLumaGain,
            toRed,
            toBlue,
            toRed * red / green,
            toBlue * blue / green};
}

Size YuvFormat::sizeOf(int plane) const
{
    return plane == 0 ? size : Size{ceilDiv(size.width, subsampling.width), ceilDiv(size.height, subsampling.height)};
}

Image YuvImage::packed(const Allocator& allocate) const
{
    const auto samplesOf = [this](int plane) { return format.sizeOf(plane).width * format.sizeOf(plane).height; };
    Image bytes({samplesOf(0) + 2 * samplesOf(1), 1}, SampleType::UInt8, allocate);
    std::uint8_t* next = bytes.samples<std::uint8_t>().data();
    for (int plane = 0; plane < std::ssize(data); ++plane) {
        const auto [width, height] = format.sizeOf(plane);
        for (int y = 0; y < height; ++y)
            next = std::copy_n(row(plane, y), width, next);
    }
    return bytes;
}

} // namespace ocellus::inline data
