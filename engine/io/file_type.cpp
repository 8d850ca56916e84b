#include "engine/io/file_type.h"

#include <algorithm>
#include <array>

namespace ocellus {

using namespace std::string_view_literals;

FileType typeOfFile(const InputFile& file)
{
    constexpr std::size_t longestMark = 18;
    std::string head = file.head(longestMark);
    head.resize(longestMark, ' ');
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
    for (const std::string_view mark : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (head.starts_with(mark))
            return FileType::Tiff;
    }
    return FileType::Other;
}

bool isNamedAsPicture(const std::string& path)
{
    constexpr std::array endings{".png"sv, ".jpg"sv, ".jpeg"sv, ".webp"sv, ".bmp"sv, ".tif"sv, ".tiff"sv, ".npy"sv};
    return std::ranges::count(endings, extensionOf(path)) > 0;
}

} // namespace ocellus
