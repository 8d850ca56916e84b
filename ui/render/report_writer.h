#pragma once

#include "engine/batch/renderer.h"

namespace ocellus::render {

/// Writes a PDF with one annotated frame, the statistics of all frames, and the method. Needs a QGuiApplication for its
/// fonts.
std::unique_ptr<io::Writer> openReportWriter(const std::string& path, batch::ReportOptions options);

} // namespace ocellus::render
