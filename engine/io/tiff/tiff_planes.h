#pragma once

#include "engine/io/tiff/tiff_file.h"

namespace ocellus::io {

/// How many planes the current directory holds. Some programs describe only a stack's first plane and append the rest,
/// as ImageJ does beyond 4 GB. Throws if planes are missing or cannot be located.
int countTiffPlanes(const TiffFile& file, bool isOnlyImage);

} // namespace ocellus::io
