#pragma once

#include "engine/annotate/view_transform.h"
#include "engine/core/appearance.h"
#include "engine/core/frame.h"

#include <QColor>
#include <QPainterPath>

// What measuring draws over a picture, as plain shapes, so that the screen, pictures, SVG and PDF all get the same.

namespace ocellus {

struct StyledPath {
    QPainterPath path;
    QColor fill, stroke; ///< Either may be invalid, for none
    double width = 1;
    bool isDashed = false;
};

/// White, in the middle of its box.
struct Caption {
    QRectF box;
    QString text;
    double size = 12;
};

struct Overlay {
    std::string_view name;
    std::vector<StyledPath> paths;
    std::vector<Caption> captions; ///< Over the marks
};

/// Where marks go, and how large their text is.
struct PaintContext {
    ViewTransform viewTransform;
    QRectF visible;
    double textSize = 12;
    bool dimsOutsideRegions = false; ///< Only for the viewer: an export shows every pixel as it is

    /// For a picture at its own size, whose text must still be read when it is shrunk to a column of a page.
    static PaintContext forPrint(const FrameResult& result);
};

/// The regions, the trails and numbers of tracks, the circles that were set by hand, the scale bar and the time stamp:
/// those of them that there are.
std::vector<Overlay> overlaysOf(const FrameResult& result, const PaintContext& paintContext,
                                const Appearance& appearance);

/// Only for a drawing with captions does it need a QGuiApplication.
void paintOverlays(QPainter& painter, std::span<const Overlay> overlays, const QRectF& clip);

QPainterPath outlineOf(const Region& region, const ViewTransform& viewTransform);

/// White on a dark plate, to be read on any picture. `side` says which of its corners or edges lies at `anchor`.
void addTextLabel(Overlay& overlay, const QString& text, QPointF anchor, Qt::Alignment side, double size);

} // namespace ocellus
