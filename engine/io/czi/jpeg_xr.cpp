#include "engine/io/czi/jpeg_xr.h"

#include "engine/io/raw_samples.h"
#include "engine/platform/memory_limit.h"

#include <algorithm>
#include <array>
#include <cstring>

// Last, since it defines macros with common names.
#include <JXRGlue.h>

namespace ocellus::io {
namespace {

struct JpegXrFormat {
    const PKPixelFormatGUID* id;
    SampleType type;
    int channels;
    bool isBgr;
};

const JpegXrFormat& jpegXrFormatOf(const PKPixelFormatGUID& id)
{
    static const std::array<JpegXrFormat, 8> formats{
        {{&GUID_PKPixelFormat8bppGray, SampleType::UInt8, 1, false},
         {&GUID_PKPixelFormat16bppGray, SampleType::UInt16, 1, false},
         {&GUID_PKPixelFormat32bppGrayFloat, SampleType::Float32, 1, false},
         {&GUID_PKPixelFormat24bppRGB, SampleType::UInt8, 3, false},
         {&GUID_PKPixelFormat24bppBGR, SampleType::UInt8, 3, true},
         {&GUID_PKPixelFormat32bppBGR, SampleType::UInt8, 4, true},
         {&GUID_PKPixelFormat32bppBGRA, SampleType::UInt8, 4, true},
         {&GUID_PKPixelFormat48bppRGB, SampleType::UInt16, 3, false}}};
    const auto* found = std::ranges::find_if(
        formats, [&](const JpegXrFormat& format) { return std::memcmp(format.id, &id, sizeof id) == 0; });
    if (found == formats.end())
        throw Error(ErrorKind::File, "its JPEG XR data has a pixel format that Ocellus does not read. Save it "
                                     "uncompressed in ZEN");
    return *found;
}

void requireJpegXr(bool isSound)
{
    if (!isSound)
        throw Error(ErrorKind::File, "its JPEG XR data is damaged or cut short");
}

} // namespace

Image decodeJpegXr(const std::string& bytes, std::uint64_t pixelLimit)
{
    platform::limitMemoryGrowth((std::uint64_t{1} << 28) + 64 * pixelLimit);

    WMPStream* stream = nullptr;
    requireJpegXr(CreateWS_Memory(&stream, const_cast<char*>(bytes.data()), bytes.size()) >= 0);
    const auto closeStream = [](WMPStream* open) { open->Close(&open); };
    const std::unique_ptr<WMPStream, decltype(closeStream)> streamCloser(stream, closeStream);
    PKImageDecode* decoder = nullptr;
    requireJpegXr(PKImageDecode_Create_WMP(&decoder) >= 0);
    const auto release = [](PKImageDecode* open) { open->Release(&open); };
    const std::unique_ptr<PKImageDecode, decltype(release)> decoderCloser(decoder, release);
    requireJpegXr(decoder->Initialize(decoder, stream) >= 0);

    // The decoder would make up whatever is missing at the end. The count may include the container.
    const WmpDEMisc& container = decoder->WMP.wmiDEMisc;
    requireJpegXr(std::uint64_t{container.uImageOffset} + container.uImageByteCount <= bytes.size() ||
                  container.uImageByteCount == bytes.size());
    requireJpegXr(std::uint64_t{decoder->uWidth} * decoder->uHeight <= pixelLimit);
    const JpegXrFormat& format = jpegXrFormatOf(decoder->guidPixFormat);
    Image image(checkedShape(decoder->uWidth, decoder->uHeight, format.channels), format.type);
    const PKRect whole{0, 0, image.shape().width, image.shape().height};
    requireJpegXr(decoder->Copy(decoder, &whole, reinterpret_cast<U8*>(image.bytes().data()),
                                static_cast<U32>(image.format().pixelBytes() * whole.Width)) >= 0);
    return format.isBgr ? withChannels(image, std::array{2, 1, 0}) : image;
}

} // namespace ocellus::io
