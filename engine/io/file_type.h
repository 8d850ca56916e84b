#pragma once

#include "engine/core/files.h"

namespace ocellus {

enum class FileType { Png, Jpeg, WebP, Bmp, Tiff, Npy, Other };

/// Told by the file's first bytes, whatever it is called. A video counts as Other.
FileType typeOfFile(const InputFile& file);

/// Whether the name ends as those of the picture types do.
bool isNamedAsPicture(const std::string& path);

} // namespace ocellus
