#pragma once

#include "engine/document/document.h"

// The "ocellus-workspace" file. Its paths are relative to it, and it notes where it was saved. So a file is found both
// when it moved along with the workspace and when it stayed behind.

namespace ocellus {

constexpr std::string_view workspaceExtension = ".ocellus";

/// A file that is found in neither place is left for whoever opens it to report.
Document loadWorkspace(Catalogue catalogue, const std::string& path);

void saveWorkspace(const Document& document, const std::string& path);

/// As one line of JSON, as a workspace at `path` would hold it. Empty if nothing is set.
std::string formatMeasurementSettings(const MeasurementSettings& measurementSettings, const std::string& path);

/// Copies the files that lie in Ocellus's own folders (samples, pasted pictures, picked objects) into NAME-files beside
/// a workspace at `path`, and returns the document that names the copies.
Document bundleManagedFiles(Document document, const std::string& path);

} // namespace ocellus
