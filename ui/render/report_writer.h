#pragma once

#include "engine/data/appearance.h"
#include "engine/io/writer.h"

namespace ocellus::render {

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
};

/// Writes a PDF with one annotated frame, the statistics of all frames, and the method. Needs a QGuiApplication for its
/// fonts.
std::unique_ptr<io::Writer> openReportWriter(const std::string& path, ReportOptions options);

} // namespace ocellus::render
