#pragma once

#include "engine/run/batch.h"

#include <QString>

namespace ocellus {

/// One kind of thing that can be exported.
struct ExportContent {
    struct Format {
        QString label, ending;
        bool holdsSeveral = true;
    };

    enum class Kind { Annotated, Overlay, Pixels, Findings, Appearances, Trace };

    QString key; ///< Under which the choice is remembered
    QString label, nameSuffix, explanation;
    std::string Outputs::*output;
    Kind kind;
    std::vector<Format> formats;
    bool suitsSeveral = false; ///< Of little use for a single frame

    bool isPicture() const { return kind == Kind::Annotated || kind == Kind::Overlay || kind == Kind::Pixels; }
};

std::vector<ExportContent> exportContents();

} // namespace ocellus
