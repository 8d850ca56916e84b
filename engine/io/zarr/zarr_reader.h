#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// Whether the path is a folder with the metadata of a Zarr group or array.
bool isZarr(const std::string& path);

/// Opens an OME-Zarr image, well, plate or collection at full resolution, or a plain array. `axes` names the axes of an
/// array that does not name them itself.
OpenedFile openZarr(const std::string& path, std::string_view axes);

} // namespace ocellus::io
