#include "engine/io/image_writer.h"

#include "engine/base/text.h"

#include <array>

namespace ocellus::io {
namespace {

struct Extension {
    std::string_view text;
    ImageFormat format;
    std::optional<ImagePurpose> onlyFor;
    bool isMultiFrame;
};

constexpr std::array<Extension, 8> extensions{{{".png", ImageFormat::Png, {}, false},
                                               {".jpg", ImageFormat::Jpeg, ImagePurpose::Display, false},
                                               {".jpeg", ImageFormat::Jpeg, ImagePurpose::Display, false},
                                               {".tif", ImageFormat::Tiff, {}, true},
                                               {".tiff", ImageFormat::Tiff, {}, true},
                                               {".npy", ImageFormat::Npy, ImagePurpose::Analysis, true},
                                               {".zarr", ImageFormat::Zarr, ImagePurpose::Analysis, true},
                                               {".mp4", ImageFormat::Mp4, ImagePurpose::Display, true}}};

} // namespace

ImageFormat imageFormatOf(const std::string& path, ImagePurpose purpose, int frameCount)
{
    std::vector<std::string_view> allowed;
    for (const Extension& extension : extensions) {
        if (extension.onlyFor.value_or(purpose) != purpose)
            continue;
        allowed.push_back(extension.text);
        if (extension.text != platform::extensionOf(path))
            continue;
        if (frameCount > 1 && !extension.isMultiFrame)
            throw needsSeveralFiles(path, frameCount);
        return extension.format;
    }
    throw Error(ErrorKind::Usage, "\"{}\" must end in one of {}", path, joined(allowed, ", "));
}

EncodedFrame encodeFrame(ImageFormat format, const FrameResult& result, const Allocator& allocate)
{
    if (format == ImageFormat::Png || format == ImageFormat::Jpeg)
        return encodeStill(format, result);
    return format == ImageFormat::Mp4 ? convertForVideo(result.image, allocate) : EncodedFrame();
}

std::unique_ptr<Writer> openImageWriter(const std::string& path, ImagePurpose purpose,
                                        const ImageWriterOptions& options)
{
    switch (const ImageFormat format = imageFormatOf(path, purpose, options.frameCount)) {
    case ImageFormat::Npy:
        return openNpyWriter(path);
    case ImageFormat::Tiff:
        return openTiffWriter(path, options);
    case ImageFormat::Zarr:
        return openZarrWriter(path);
    case ImageFormat::Mp4:
        return openVideoWriter(path, options);
    default:
        return openStillWriter(path, format, options);
    }
}

} // namespace ocellus::io
