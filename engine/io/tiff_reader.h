#pragma once

#include "engine/io/hyperstack.h"

namespace ocellus {

/// The pages of a TIFF as frames, past its thumbnails. Any number of threads can read at once.
OpenedFile openTiff(const std::string& path);

} // namespace ocellus
