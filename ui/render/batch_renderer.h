#pragma once

#include "ui/render/annotate.h"
#include "ui/render/report_writer.h"
#include "ui/render/svg_writer.h"

namespace ocellus::render {

constexpr batch::Renderer batchRenderer{annotate, openSvgWriter, openReportWriter};

} // namespace ocellus::render
