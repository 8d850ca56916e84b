#pragma once

#include "engine/run/batch.h"

#include <QString>

namespace ocellus {

/// One kind of thing that can be exported.
struct ExportContent {
    struct Format {
        QString label, ending;
        bool isMultiFrame = true;
        CsvStyle csvStyle = CsvStyle::Plain;

        /// Under which the choice is remembered.
        QString key() const { return csvStyle == CsvStyle::Plain ? ending : ending + QString::number(int(csvStyle)); }
    };

    enum class Kind { Annotated, Overlay, Pixels, Detections, Appearances, Trace, Report, Summary, Tracks, Rois };

    QString key; ///< Under which the choice is remembered
    QString label, nameSuffix, explanation;
    std::string Outputs::*output;
    Kind kind;
    std::vector<Format> formats;
    bool prefersAllFrames = false; ///< Of little use for a single frame

    bool isImage() const { return kind == Kind::Annotated || kind == Kind::Overlay || kind == Kind::Pixels; }
    bool hasMarks() const { return kind == Kind::Annotated || kind == Kind::Overlay; }

    /// What the person must do before this can be exported. Empty if nothing.
    QString unmetRequirement(const Pipeline& pipeline) const;
};

std::vector<ExportContent> exportContents();

} // namespace ocellus
