#pragma once

#include "engine/base/error.h"

#include <string>
#include <vector>

namespace ocellus::io {

/// The inputs in a folder, in natural sort order.
struct FolderListing {
    /// Throws if there are none.
    explicit FolderListing(const std::string& folder);

    std::vector<std::string> images; ///< Each is opened by itself
    std::vector<std::string> dicom;  ///< These are opened together. With a DICOMDIR, subfolders are searched too.
};

/// Whether the file starts as DICOM does. False if it cannot be read.
bool isDicomFile(const std::string& path);

/// Whether its extension or its preamble says so too. Other data can start like a DICOM file that has no preamble.
bool isMarkedAsDicom(const std::string& path);

/// The error for a folder with nothing to read. It names the format of the folder's files, if it is a known one.
Error noImagesIn(const std::string& folder);

} // namespace ocellus::io
