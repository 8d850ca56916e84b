#pragma once

#include "engine/io/tiff_file.h"

namespace ocellus {

/// How many planes the current directory holds. Some programs describe only the first plane of a stack and put the
/// rest behind it, as ImageJ does past 4 GB. Throws if they are not all there, or cannot be found.
int countTiffPlanes(const TiffFile& file, bool isOnlyImage);

} // namespace ocellus
