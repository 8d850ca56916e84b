#include "engine/io/picture_writer.h"

#include "engine/core/text.h"

#include <array>

namespace ocellus {
namespace {

struct Ending {
    std::string_view text;
    PictureFormat format;
    std::optional<PictureUse> onlyFor;
    bool holdsSeveral;
};

constexpr std::array<Ending, 7> endings{{{".png", PictureFormat::Png, {}, false},
                                         {".jpg", PictureFormat::Jpeg, PictureUse::Shown, false},
                                         {".jpeg", PictureFormat::Jpeg, PictureUse::Shown, false},
                                         {".tif", PictureFormat::Tiff, {}, true},
                                         {".tiff", PictureFormat::Tiff, {}, true},
                                         {".npy", PictureFormat::Npy, PictureUse::Measured, true},
                                         {".mp4", PictureFormat::Mp4, PictureUse::Shown, true}}};

} // namespace

PictureFormat pictureFormatOf(const std::string& path, PictureUse use, int frameCount)
{
    std::vector<std::string_view> allowed;
    for (const Ending& ending : endings) {
        if (ending.onlyFor.value_or(use) != use)
            continue;
        allowed.push_back(ending.text);
        if (ending.text != extensionOf(path))
            continue;
        if (frameCount > 1 && !ending.holdsSeveral)
            throw needsSeveralFiles(path, fmt::format("{} frames", frameCount));
        return ending.format;
    }
    throw Error(Fault::Usage, "\"{}\" must end in one of {}", path, joined(allowed, ", "));
}

std::unique_ptr<Writer> openPictureWriter(const std::string& path, PictureUse use, const PictureOptions& options)
{
    switch (const PictureFormat format = pictureFormatOf(path, use, options.frameCount)) {
    case PictureFormat::Npy:
        return openNpyWriter(path);
    case PictureFormat::Tiff:
        return openTiffWriter(path, options);
    case PictureFormat::Mp4:
        return openVideoWriter(path, options);
    default:
        return openStillWriter(path, format, options);
    }
}

} // namespace ocellus
