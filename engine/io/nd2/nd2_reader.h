#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// Opens a Nikon ND2 file of version 2 or 3. Each stage position is a series.
OpenedFile openNd2(const std::string& path);

} // namespace ocellus::io
