#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// Opens a TIFF's planes as frames, skipping thumbnails and labels. Any number of threads can read at once.
OpenedFile openTiff(const std::string& path);

} // namespace ocellus::io
