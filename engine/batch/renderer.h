#pragma once

#include "engine/data/appearance.h"
#include "engine/io/writer.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::batch {

/// What lies behind an SVG's vectors.
enum class SvgBackground { Transparent, Image };

/// The text of a report's methods section.
struct ReportMethod {
    struct Entry {
        std::string name, text;
    };
    struct Section {
        std::string heading;
        std::vector<Entry> entries;
    };

    std::vector<Section> sections;
    std::string command, remark;
};

/// What a PDF report shows.
struct ReportOptions {
    int shownFrame = 0; ///< If this frame is skipped, the nearest earlier one is shown
    std::optional<int> minFrames;
    Appearance appearance;
    ReportMethod method;
    Pipeline pipeline;
    std::vector<std::string> comparedColumns; ///< See MeasurementSettings
};

/// The functions that draw a batch's annotated outputs. The engine has no graphics library, so the caller supplies
/// them.
struct Renderer {
    /// The result's image with its detections drawn on it, in 8-bit RGB.
    Image (*annotate)(const FrameResult&, const Appearance&, const Allocator&) = nullptr;
    std::unique_ptr<io::Writer> (*openSvgWriter)(const std::string& path, SvgBackground, const Appearance&) = nullptr;
    std::unique_ptr<io::Writer> (*openReportWriter)(const std::string& path, ReportOptions) = nullptr;
};

} // namespace ocellus::batch
