#include "engine/io/file_type.h"

#include "engine/base/text.h"
#include "engine/io/byte_reader.h"
#include "engine/io/unsupported_formats.h"

#include <algorithm>
#include <array>

namespace ocellus::io {

using namespace std::string_view_literals;

namespace {

constexpr std::size_t dicomPreambleSize = 128;

/// A text file may also start with "P1 ", but does not continue with a number or a comment.
bool startsAsPnm(std::string_view head)
{
    const std::size_t next = head.find_first_not_of(" \t\r\n", 2);
    if (!hasPnmMagic(head) || next == std::string_view::npos)
        return false;
    const std::string_view starts = head[1] == '7' ? "#WHDMT" : "#0123456789"; // PAM has keywords
    return starts.find(head[next]) != std::string_view::npos;
}

/// A DICOM data set with no preamble starts with an early element of group 2 or 8, and then its type or a short length.
bool isBareDicom(std::string_view head)
{
    constexpr std::uint32_t maxElement = 0x20;
    constexpr std::uint32_t maxLength = 128;
    if (constexpr std::size_t minSize = 16; head.size() < minSize)
        return false;
    const std::endian order = head.front() == 0 ? std::endian::big : std::endian::little;
    const std::uint32_t group = unsignedAt(head, 0, 2, order);
    if ((group != 2 && group != 8) || unsignedAt(head, 2, 2, order) > maxElement)
        return false;
    const std::uint32_t length = littleEndian(head, 4, 4);
    return std::ranges::count(std::array{"UL"sv, "OB"sv, "CS"sv, "UI"sv, "DA"sv}, head.substr(4, 2)) > 0 ||
           (order == std::endian::little && length <= maxLength && length % 2 == 0);
}

bool startsAsOmeXml(std::string_view head)
{
    const std::string text = decodeText(head);
    return trimmed(text).starts_with('<') &&
           (text.find("<OME") != std::string::npos || text.find(":OME ") != std::string::npos);
}

FileType readableTypeOf(std::string_view start)
{
    constexpr std::size_t longestMagic = 18;
    std::string head(start);
    head.resize(longestMagic, ' ');
    if (head.starts_with("\x89PNG\r\n\x1A\n"))
        return FileType::Png;
    if (head.starts_with("\xFF\xD8\xFF"))
        return FileType::Jpeg;
    if (head.starts_with("RIFF") && head.substr(8, 4) == "WEBP")
        return FileType::WebP;
    if (head.starts_with("BM") && head.ends_with("\0\0\0"sv)) // The high bytes of its header's size
        return FileType::Bmp;
    if (head.starts_with("\x93NUMPY"))
        return FileType::Npy;
    for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (head.starts_with(magic))
            return FileType::Tiff;
    }
    if (startsAsPnm(start))
        return FileType::Pnm;
    if (head.starts_with("ZISRAWFILE"))
        return FileType::Czi;
    if (head.starts_with("\xDA\xCE\xBE\x0A"))
        return FileType::Nd2;
    if (head.starts_with("CI\x2C\0"sv)) // With its header's size
        return FileType::Cine;
    return head.starts_with("LUCAM-RECORDER") ? FileType::Ser : FileType::Other;
}

} // namespace

bool hasPnmMagic(std::string_view bytes)
{
    return bytes.size() >= 3 && bytes[0] == 'P' && "1234567fF"sv.find(bytes[1]) != std::string_view::npos &&
           " \t\r\n#"sv.find(bytes[2]) != std::string_view::npos;
}

bool hasDicomPreamble(std::string_view head)
{
    return head.size() > dicomPreambleSize && head.substr(dicomPreambleSize).starts_with("DICM");
}

FileType typeOfFile(const platform::InputFile& file)
{
    const std::string head = file.head(signatureBytes);
    const FileType type = readableTypeOf(head);
    // A DICOM file may have a TIFF's header as its preamble. Its first element tells it from pixels that spell "DICM".
    if (type == FileType::Tiff && hasDicomPreamble(head) && head.substr(dicomPreambleSize).starts_with("DICM\x02\0"sv))
        return FileType::Dicom;
    if (type == FileType::Tiff)
        return onlyStartsAsTiff(head) ? FileType::Unsupported : type;
    if (type != FileType::Other)
        return type;
    if (hasDicomPreamble(head))
        return FileType::Dicom;
    if (unsupportedFormatOf(head))
        return FileType::Unsupported;
    if (startsAsOmeXml(head))
        return FileType::OmeXml;
    return isBareDicom(head) ? FileType::Dicom : type;
}

bool isImageType(FileType type)
{
    return type != FileType::Cine && type != FileType::Ser && type != FileType::OmeXml &&
           type != FileType::Unsupported && type != FileType::Other;
}

bool hasImageExtension(const std::string& path)
{
    constexpr std::array extensions{".png"sv,  ".jpg"sv, ".jpeg"sv, ".webp"sv, ".bmp"sv, ".tif"sv,
                                    ".tiff"sv, ".npy"sv, ".pbm"sv,  ".pgm"sv,  ".ppm"sv, ".pnm"sv,
                                    ".pam"sv,  ".pfm"sv, ".czi"sv,  ".nd2"sv,  ".dcm"sv};
    return std::ranges::count(extensions, platform::extensionOf(path)) > 0;
}

} // namespace ocellus::io
