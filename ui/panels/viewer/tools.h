#pragma once

#include "ui/panels/viewer/tool.h"

// Factories for the image view's tools. Each tool is defined in its own .cpp file.

namespace ocellus::panels {

/// The tool measures a line, and calibrates the current source if the user enters its real length.
std::unique_ptr<Tool> makeRulerTool(model::Workspace& workspace);

/// The tool draws new regions of the given kind, and edits regions of any kind. `isExcluded` says whether a new
/// region excludes its area.
std::unique_ptr<Tool> makeRegionTool(model::Workspace& workspace, Region::Kind kind, std::function<bool()> isExcluded);

/// The tool sets the circle detector's parameters from example circles that the user clicks.
std::unique_ptr<Tool> makeTeachingTool(model::Workspace& workspace);

/// The tool adds, moves, resizes and deletes circles by hand.
std::unique_ptr<Tool> makeCorrectionTool(model::Workspace& workspace);

/// The tool merges, splits and deletes particles by hand.
std::unique_ptr<Tool> makeParticleTool(model::Workspace& workspace);

/// The tool draws lines whose crossings are counted.
std::unique_ptr<Tool> makeCountingLineTool(model::Workspace& workspace);

} // namespace ocellus::panels
