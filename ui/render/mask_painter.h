#pragma once

#include "engine/data/appearance.h"
#include "ui/render/view_transform.h"

#include <QColor>

class QPainter;

namespace ocellus::render {

/// Gives the rectangle that a chord of a mask covers on the device. It is empty if the chord is not in view.
using ChordPlacement = std::function<QRectF(const Mask&, const Chord&)>;

/// Draws the particles' outlines and, if that layer is shown, their labels. It works on the device's pixels, so the
/// time hardly depends on their number. With a `slice`, only the chords in that one are placed.
void paintMasks(QPainter& painter, const Table& particles, const QRectF& visible, const Appearance& appearance,
                std::optional<int> slice, const ChordPlacement& place);

/// Likewise, for the slice that the view shows.
void paintMasks(QPainter& painter, const Table& particles, const QRectF& visible, const Appearance& appearance,
                const ViewTransform& viewTransform);

/// The translucent colour of a row's label. A tracked particle keeps its colour.
QColor labelColourOf(const Table& particles, std::size_t row);

} // namespace ocellus::render
