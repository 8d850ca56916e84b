#include "engine/io/video/sensor_image.h"

#include "engine/data/opencv_view.h"
#include "engine/io/byte_reader.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace ocellus::io {
namespace {

/// Reads `row.size()` samples of more than 8 bits, from bit `start` on. Each lies within two bytes.
void unpackSensorRow(std::string_view bytes, std::size_t start, const SensorLayout& layout,
                     std::span<std::uint16_t> row)
{
    const auto bits = static_cast<unsigned>(layout.bits);
    const bool isSwapped = bits == 16 && layout.order == std::endian::little;
    std::size_t bit = start;
    for (std::uint16_t& sample : row) {
        const unsigned first = static_cast<unsigned char>(bytes[bit / 8]);
        const unsigned second = static_cast<unsigned char>(bytes[bit / 8 + 1]);
        const unsigned word = isSwapped ? second << 8 | first : first << 8 | second;
        sample = static_cast<std::uint16_t>(word >> (16 - bits - bit % 8) & ((1U << bits) - 1));
        bit += bits;
    }
}

/// OpenCV names a Bayer pattern by the second and third pixels of its second row.
std::optional<cv::ColorConversionCodes> conversionToRgb(SensorColours colours)
{
    switch (colours) {
    case SensorColours::Bgr:
        return cv::COLOR_BGR2RGB;
    case SensorColours::BayerRggb:
        return cv::COLOR_BayerBG2RGB;
    case SensorColours::BayerGrbg:
        return cv::COLOR_BayerGB2RGB;
    case SensorColours::BayerGbrg:
        return cv::COLOR_BayerGR2RGB;
    case SensorColours::BayerBggr:
        return cv::COLOR_BayerRG2RGB;
    default:
        return std::nullopt;
    }
}

} // namespace

Image sensorImageOf(std::string_view bytes, const SensorLayout& layout, const Allocator& allocate)
{
    requireBytes(layout.frameBytes(), bytes.size());
    const auto [width, height] = layout.size;
    const std::optional<cv::ColorConversionCodes> conversion = conversionToRgb(layout.colours);
    if (conversion && layout.channels() == 1 && std::min(width, height) < 3)
        throw Error(ErrorKind::File, "a colour mosaic needs at least three rows and columns");

    const std::size_t count = layout.rowSamples();
    const std::size_t paddedRowBits = (count * layout.bits + 31) / 32 * 32;
    const std::size_t rowBits = bytes.size() == paddedRowBits / 8 * height ? paddedRowBits : count * layout.bits;
    const SampleType type = layout.bits == 8 ? SampleType::UInt8 : SampleType::UInt16;
    Image stored({width, height, layout.channels()}, type, conversion ? Allocator(allocateOnHeap) : allocate);
    for (int y = 0; y < height; ++y) {
        const std::size_t start = (layout.isBottomUp ? height - 1 - y : y) * rowBits;
        if (layout.bits == 8)
            std::copy_n(&bytes[start / 8], count, &stored.samples<char>()[y * count]);
        else
            unpackSensorRow(bytes, start, layout, stored.samples<std::uint16_t>().subspan(y * count, count));
    }
    if (!conversion)
        return stored;
    Image rgb({width, height, 3}, type, allocate);
    cv::cvtColor(asMat(stored), asMat(rgb), *conversion);
    return rgb;
}

} // namespace ocellus::io
