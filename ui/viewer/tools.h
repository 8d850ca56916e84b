#pragma once

#include "ui/viewer/tool.h"

// Each is in a file of its own.

namespace ocellus {

std::unique_ptr<Tool> makeRulerTool(Workspace& workspace);

/// It draws regions of that form, and reshapes any.
std::unique_ptr<Tool> makeRegionTool(Workspace& workspace, Region::Kind kind, std::function<bool()> leavesOut);

std::unique_ptr<Tool> makeTeachingTool(Workspace& workspace);
std::unique_ptr<Tool> makeCorrectionTool(Workspace& workspace);

} // namespace ocellus
