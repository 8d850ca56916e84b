#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// Opens a Zeiss CZI file. Each scene is a series, with its tiles at the positions that the file states.
OpenedFile openCzi(const std::string& path);

} // namespace ocellus::io
