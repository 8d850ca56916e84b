#include "engine/io/camera/genicam_pixels.h"

#include "engine/base/error.h"
#include "engine/base/regex.h"
#include "engine/data/opencv_view.h"

#include <opencv2/imgproc.hpp>

#include <cstring>
#include <map>

namespace ocellus::io {
namespace {

/// Sample `index` of packed data that starts at `bytes`.
std::uint16_t packedSampleAt(const std::uint8_t* bytes, std::size_t index, const GenicamFormat& format)
{
    const auto bits = static_cast<unsigned>(format.bits);
    if (format.packing == GenicamFormat::Packing::Pairs) {
        const std::uint8_t* three = bytes + index / 2 * 3;
        const unsigned low = three[1] >> (index % 2 * 4) & ((1U << (bits - 8)) - 1);
        return static_cast<std::uint16_t>(three[index % 2 * 2] << (bits - 8) | low);
    }
    const std::size_t first = index * bits;
    unsigned word = 0;
    for (std::size_t byte = (first + bits - 1) / 8 + 1; byte-- > first / 8;)
        word = word << 8 | bytes[byte];
    return static_cast<std::uint16_t>(word >> first % 8 & ((1U << bits) - 1));
}

int storedBitsOf(const GenicamFormat& format)
{
    if (format.packing == GenicamFormat::Packing::None)
        return format.bits == 8 ? 8 : 16;
    return format.packing == GenicamFormat::Packing::Pairs ? 12 : format.bits;
}

} // namespace

std::optional<GenicamFormat> GenicamFormat::named(std::string_view name)
{
    static const std::map<std::string_view, SensorColours> coloursByName{
        {"Mono", SensorColours::Grey},         {"RGB", SensorColours::Rgb},
        {"BGR", SensorColours::Bgr},           {"BayerRG", SensorColours::BayerRggb},
        {"BayerGR", SensorColours::BayerGrbg}, {"BayerGB", SensorColours::BayerGbrg},
        {"BayerBG", SensorColours::BayerBggr}};
    static const Regex pattern("^(Mono|RGB|BGR|BayerRG|BayerGR|BayerGB|BayerBG)(8|10|12|14|16)(p|Packed|)$");
    const std::optional<Regex::Match> parts = pattern.find(name);
    if (!parts)
        return std::nullopt;
    GenicamFormat format{coloursByName.at(parts->at(1)), std::stoi(std::string(parts->at(2)))};
    // In the name of an RGB format, "Packed" says only that the channels are interleaved.
    const bool isPaired = parts->at(3) == "Packed" && SensorLayout{.colours = format.colours}.channels() == 1;
    if (format.bits % 8 == 0)
        return format;
    if (isPaired && format.bits > 12)
        return std::nullopt;
    if (isPaired || parts->at(3) == "p")
        format.packing = isPaired ? Packing::Pairs : Packing::BitStream;
    return format;
}

PixelFormat GenicamFormat::imageFormat(Size size) const
{
    return {checkedShape(size.width, size.height, colours == SensorColours::Grey ? 1 : 3),
            bits == 8 ? SampleType::UInt8 : SampleType::UInt16};
}

RawFrame GenicamFormat::unpack(std::span<const std::uint8_t> bytes, Size size, int rowPadding,
                               const Allocator& allocate) const
{
    const SensorLayout layout{size, colours};
    const Shape shape = checkedShape(size.width, size.height, layout.channels());
    // Without padding, a packed row may start within a byte, so the image is unpacked as one run.
    const std::size_t runs = rowPadding > 0 ? size.height : 1;
    const std::size_t runSamples = shape.samples() / runs;
    const std::size_t runBytes = (runSamples * storedBitsOf(*this) + 7) / 8;
    const std::size_t stride = runBytes + std::max(rowPadding, 0);
    if (bytes.size() < (runs - 1) * stride + runBytes)
        throw Error(ErrorKind::File, "it sent {} bytes, which are too few for a frame of {}×{} in its pixel format",
                    bytes.size(), size.width, size.height);

    RawFrame frame{Image(shape, imageFormat(size).type, allocate), colours};
    for (std::size_t run = 0; run < runs; ++run) {
        const std::uint8_t* from = &bytes[run * stride];
        if (packing == Packing::None) {
            std::memcpy(&frame.samples.bytes()[run * runBytes], from, runBytes);
            continue;
        }
        std::uint16_t* to = &frame.samples.samples<std::uint16_t>()[run * runSamples];
        for (std::size_t i = 0; i < runSamples; ++i)
            to[i] = packedSampleAt(from, i, *this);
    }
    if (colours == SensorColours::Bgr) {
        cv::cvtColor(asMat(frame.samples), asMat(frame.samples), cv::COLOR_BGR2RGB);
        frame.colours = SensorColours::Rgb;
    }
    return frame;
}

} // namespace ocellus::io
