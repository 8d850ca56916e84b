#pragma once

#include "engine/batch/batch.h"

#include <QString>

namespace ocellus::panels {

/// One entry in the export dialog's list of what to export, with the file formats it offers.
struct ExportContent {
    struct Format {
        QString label, extension;
        bool isMultiFrame = true;
        io::CsvStyle csvStyle = io::CsvStyle::Plain;

        /// Identifies the format in QSettings.
        QString key() const
        {
            return csvStyle == io::CsvStyle::Plain ? extension : extension + QString::number(int(csvStyle));
        }
    };

    enum class Kind {
        Annotated,
        Overlay,
        Pixels,
        Detections,
        Appearances,
        Trace,
        Report,
        Summary,
        Tracks,
        Rois,
        Labels,
        Crossings,
        Regions
    };

    QString key; ///< Identifies the entry in QSettings
    QString label, nameSuffix, explanation;
    std::string batch::Outputs::*output;
    Kind kind;
    std::vector<Format> formats;
    bool prefersAllFrames = false; ///< Selecting it switches the scope from one frame to all

    bool isImage() const
    {
        return kind == Kind::Annotated || kind == Kind::Overlay || kind == Kind::Pixels || kind == Kind::Labels;
    }
    /// Whether a scale bar and a time stamp can be drawn on it.
    bool hasMarks() const { return kind == Kind::Annotated || kind == Kind::Overlay; }

    /// A message that says what the pipeline or the settings lack for this export, or an empty string.
    QString unmetRequirement(const Pipeline& pipeline, const analysis::MeasurementSettings& settings) const;
};

std::vector<ExportContent> exportContents();

} // namespace ocellus::panels
