#pragma once

#include "engine/document/document.h"

// The "ocellus-workspace" file. It stores relative paths and the folder it was saved in, so an input is found whether
// or not it moved along with the workspace.

namespace ocellus::document {

constexpr std::string_view workspaceExtension = ".ocellus";

/// A missing input is not an error here; it is reported when it is opened.
Document loadWorkspace(Catalogue catalogue, const std::string& path);

void saveWorkspace(const Document& document, const std::string& path);

/// As one line of JSON, as a workspace at `path` would hold it. Empty if nothing is set.
std::string formatMeasurementSettings(const analysis::MeasurementSettings& measurementSettings,
                                      const std::string& path);

/// Copies the files in Ocellus's own folders (samples, pasted images, picked objects) into NAME-files next to the
/// workspace at `path`. Returns the document with its paths pointing to the copies.
Document bundleManagedFiles(Document document, const std::string& path);

} // namespace ocellus::document
