#pragma once

#include "engine/core/files.h"

namespace ocellus {

enum class FileType {
    Png,
    Jpeg,
    WebP,
    Bmp,
    Pnm,
    Tiff,
    Npy,
    Cine,
    Ser,
    Unsupported, ///< One that unsupportedFormatOf() names
    Other,       ///< Left to FFmpeg
};

/// Told by the file's first bytes, whatever it is called.
FileType typeOfFile(const InputFile& file);

/// Whether a folder's files of this type are its frames. Videos are not.
bool isImageType(FileType type);

/// Whether the bytes start as an image of Netpbm's formats does.
bool hasPnmMagic(std::string_view bytes);

/// Whether the name ends as those of the picture types do.
bool hasImageExtension(const std::string& path);

} // namespace ocellus
