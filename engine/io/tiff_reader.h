#pragma once

#include "engine/io/hyperstack.h"

namespace ocellus {

/// The planes of a TIFF as frames, past its thumbnails and labels. Any number of threads can read at once.
OpenedFile openTiff(const std::string& path);

} // namespace ocellus
