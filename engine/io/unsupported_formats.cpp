#include "engine/io/unsupported_formats.h"

#include "engine/io/byte_reader.h"

#include <algorithm>
#include <array>

namespace ocellus::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view viaBioFormats = "Convert it to TIFF, for example with Fiji or Bio-Formats' bfconvert";
constexpr std::string_view viaEditor = "Convert it to PNG or TIFF";
constexpr std::string_view viaArrays = "Save its images as TIFF or .npy";
constexpr std::string_view viaRendering = "Export its images as PNG or TIFF";
constexpr std::string_view viaCamera = "Export it as TIFF or AVI from the camera's software";
constexpr std::string_view viaRawConverter = "Develop it to a 16-bit TIFF";
constexpr std::string_view viaUnpacking = "Unpack it first";
constexpr std::string_view canonRawSignature = "II*\0\x10\0\0\0CR\x02\0"sv;

struct FormatSignature {
    std::size_t offset;
    std::string_view bytes;
    UnsupportedFormat format;
};

constexpr auto formatSignatures = std::to_array<FormatSignature>({
    {0, "OLYMPUSRAWFORMAT", {"an Olympus OIR", viaBioFormats}},
    {0, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", {"an OLE compound (OIB, ZVI or Office)", viaBioFormats}},
    {0, "DCIMG", {"a Hamamatsu DCIMG", viaBioFormats}},
    {0, "Andor Technology", {"an Andor SIF", viaBioFormats}},
    {0, "\t\nics_version", {"an ICS", viaBioFormats}},
    {0, "SIMPLE  =", {"a FITS", viaBioFormats}},
    {0, "NRRD000", {"an NRRD", viaBioFormats}},
    {344, "n+1\0"sv, {"a NIfTI", viaBioFormats}},
    {4, "n+2\0\r\n"sv, {"a NIfTI", viaBioFormats}},
    {0, "II\x97\x01", {"an FEI TIA series", viaArrays}},
    {0, "MATLAB ", {"a MATLAB", viaArrays}},
    {0, "\x89HDF\r\n\x1A\n", {"an HDF5", viaArrays}},
    {512, "\x89HDF\r\n\x1A\n", {"an HDF5", viaArrays}},
    {0, "\x0E\x03\x13\x01", {"an HDF4", viaArrays}},
    {0, "CDF\x01", {"a NetCDF", viaArrays}},
    {0, "CDF\x02", {"a NetCDF", viaArrays}},
    {0, "\xED\xFE\0\0N\0o\0r\0"sv, {"a NorPix SEQ", viaCamera}},
    {0, "#Camera Information Header", {"a Photron CIH", viaCamera}},
    {4, "ftyphei", {"a HEIC", viaEditor}},
    {4, "ftyphev", {"a HEIC", viaEditor}},
    {4, "ftypmif1", {"a HEIF", viaEditor}},
    {4, "ftypmsf1", {"a HEIF", viaEditor}},
    {16, "ftypjp", {"a JPEG 2000", viaEditor}},
    {0, "\xFF\x4F\xFF\x51", {"a JPEG 2000", viaEditor}},
    {4, "JXL \r\n", {"a JPEG XL", viaEditor}},
    {0, "\xFF\x0A", {"a JPEG XL", viaEditor}},
    {0, "8BPS", {"a Photoshop", viaEditor}},
    {0, "gimp xcf", {"a GIMP", viaEditor}},
    {0, "\x76\x2F\x31\x01", {"an OpenEXR", viaArrays}},
    {0, "#?RADIANCE", {"a Radiance HDR", viaArrays}},
    {0, canonRawSignature, {"a Canon raw", viaRawConverter}},
    {4, "ftypcrx ", {"a Canon raw", viaRawConverter}},
    {0, "IIRO", {"an Olympus raw", viaRawConverter}},
    {0, "IIU\0"sv, {"a Panasonic raw", viaRawConverter}},
    {0, "FUJIFILMCCD-RAW", {"a Fujifilm raw", viaRawConverter}},
    {0, "%PDF-", {"a PDF", viaRendering}},
    {0, "%!PS", {"a PostScript", viaRendering}},
    {0, "PK\x03\x04", {"a ZIP (or .npz)", viaUnpacking}},
    {0, "\x1F\x8B\x08", {"a gzip", viaUnpacking}},
});

bool hasBytesAt(std::string_view head, std::size_t offset, std::string_view bytes)
{
    return offset <= head.size() && head.substr(offset).starts_with(bytes);
}

/// Formats that no single byte signature identifies.
std::optional<UnsupportedFormat> formatByStructure(std::string_view head)
{
    constexpr std::size_t minSize = 16;
    const auto holds = [head](std::string_view text) { return head.find(text) != std::string_view::npos; };
    if (head.size() < minSize)
        return std::nullopt;
    if (head.starts_with("\x70\0\0\0"sv) && head[8] == '\x2A')
        return UnsupportedFormat{
            "a Leica LIF",
            "Export it as TIFF from LAS X, or convert it to OME-TIFF with Fiji or Bio-Formats' bfconvert"};
    if ((head.starts_with("\0\0\0\3"sv) && bigEndian(head, 8, 4) == 1) ||
        (head.starts_with("\0\0\0\4"sv) && bigEndian(head, 12, 4) == 1))
        return UnsupportedFormat{"a Gatan DigitalMicrograph", viaBioFormats};
    if (hasBytesAt(head, 208, "MAP ") && (hasBytesAt(head, 212, "D") || hasBytesAt(head, 212, "\x11")))
        return UnsupportedFormat{"an MRC", viaBioFormats};
    // FFmpeg reads a plain AVIF, but would return one tile of a tiled one, and leave out its rotation.
    if (hasBytesAt(head, 4, "ftypavif") && (holds("grid") || holds("irot") || holds("imir")))
        return UnsupportedFormat{"a tiled or rotated AVIF", viaEditor};
    if (head.starts_with('<') && holds("<svg"))
        return UnsupportedFormat{"an SVG", viaRendering};
    return std::nullopt;
}

} // namespace

Error UnsupportedFormat::toError(std::string_view subject) const
{
    return {ErrorKind::File, "{} {} file, which Ocellus does not read. {}", subject, name, advice};
}

std::optional<UnsupportedFormat> unsupportedFormatOf(std::string_view head)
{
    const auto* found = std::ranges::find_if(formatSignatures, [head](const FormatSignature& signature) {
        return hasBytesAt(head, signature.offset, signature.bytes);
    });
    return found == formatSignatures.end() ? formatByStructure(head) : found->format;
}

bool onlyStartsAsTiff(std::string_view head)
{
    return head.starts_with(canonRawSignature);
}

} // namespace ocellus::io
