#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// Opens the images of an OME dataset that the TIFF at `path` has planes of, with their planes in other files.
/// `description` is the TIFF's own. None if the TIFF needs no other file, or if it was copied without any of them.
std::optional<OpenedFile> openOmeDataset(const std::string& path, std::string_view description);

/// Opens all images that a `.companion.ome` file describes.
OpenedFile openOmeCompanion(const std::string& path);

} // namespace ocellus::io
