#pragma once

#include "engine/data/appearance.h"
#include "engine/data/frame.h"
#include "ui/render/view_transform.h"

#include <QColor>
#include <QPainterPath>

// Measurement overlays as plain shapes, so that the screen, images, SVG and PDF all draw the same thing.

namespace ocellus::render {

/// A path with its fill and stroke.
struct StyledPath {
    QPainterPath path;
    QColor fill, stroke; ///< An invalid colour means none
    double width = 1;
    bool isDashed = false;
};

/// White text, centred in its box.
struct Caption {
    QRectF box;
    QString text;
    double size = 12;
};

/// A named group of shapes and text drawn over an image, such as the scale bar.
struct Overlay {
    std::string_view name;
    std::vector<StyledPath> paths;
    std::vector<Caption> captions; ///< Drawn on top of the paths
};

/// The view transform, visible area and text size that overlays are laid out for.
struct PaintContext {
    ViewTransform viewTransform;
    QRectF visible;
    double textSize = 12;
    bool dimsOutsideRegions = false; ///< Only for the viewer: an export shows every pixel as it is

    /// For a full-size image whose text must stay readable when it is shrunk to a page column.
    static PaintContext forPrint(const FrameResult& result);
};

/// Builds whichever overlays apply: regions, counting lines, track trails and numbers, manual corrections, scale bar
/// and time stamp.
std::vector<Overlay> overlaysOf(const FrameResult& result, const PaintContext& paintContext,
                                const Appearance& appearance);

/// The coloured labels of a table of particles, if they are shown.
Overlay labelsOf(const Table& table, const ViewTransform& viewTransform, const Appearance& appearance);

/// Needs a QGuiApplication only if an overlay has captions.
void paintOverlays(QPainter& painter, std::span<const Overlay> overlays, const QRectF& clip);

QPainterPath outlineOf(const Region& region, const ViewTransform& viewTransform);

/// Adds white text on a dark background, readable on any image. `side` is the corner or edge placed at `anchor`.
void addTextLabel(Overlay& overlay, const QString& text, QPointF anchor, Qt::Alignment side, double size);

} // namespace ocellus::render
