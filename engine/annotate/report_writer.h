#pragma once

#include "engine/core/appearance.h"
#include "engine/io/writer.h"

namespace ocellus {

/// What a report says of how its numbers were made.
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

struct ReportOptions {
    int shownFrame = 0; ///< Or the nearest before it, if that is skipped
    std::optional<int> minFrames;
    Appearance appearance;
    ReportMethod method;
};

/// A PDF of one annotated frame, the statistics of all, and the method. It needs a QGuiApplication, for its fonts.
std::unique_ptr<Writer> openReportWriter(const std::string& path, ReportOptions options);

} // namespace ocellus
