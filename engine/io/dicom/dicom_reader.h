#pragma once

#include "engine/io/opened_file.h"

#include <span>

namespace ocellus::io {

/// Several DICOM files, opened as one.
struct DicomFiles {
    std::optional<OpenedFile> opened; ///< None if no file holds an image
    std::vector<std::string> damaged; ///< Left out. openDicom() gives the cause.
};

/// Sorts the files' frames into series, and each series by position. Files that hold no image are skipped.
DicomFiles openDicomFiles(std::span<const std::string> paths);

OpenedFile openDicom(const std::string& path);

} // namespace ocellus::io
