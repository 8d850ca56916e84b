#pragma once

#include "engine/core/frame.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace ocellus {

/// Okabe and Ito's colours, which colour-blind people can tell apart.
template <typename Finding>
constexpr QRgb colourOf = 0;
template <>
inline constexpr QRgb colourOf<Circle> = 0xFFE69F00;
template <>
inline constexpr QRgb colourOf<Line> = 0xFF56B4E9;
template <>
inline constexpr QRgb colourOf<Segment> = 0xFFF0E442;
template <>
inline constexpr QRgb colourOf<Keypoint> = 0xFF00C08B;
template <>
inline constexpr QRgb colourOf<Object> = 0xFFE07FB5;

/// Where a picture lies on a paint device.
struct Placement {
    Shape shape;
    QPointF origin;  ///< Of the picture's top left corner
    double zoom = 1; ///< Device units for each pixel
    Mapping mapping; ///< From the picture to its frame

    QRectF area() const { return {origin, zoom * QSizeF(shape.width, shape.height)}; }

    /// From the frame's coordinates, in which pixel centres are at whole numbers.
    QPointF place(double x, double y) const
    {
        return origin + zoom * (QPointF(x - mapping.x, y - mapping.y) / mapping.scale + QPointF(0.5, 0.5));
    }
    double length(double inFrame) const { return zoom * inFrame / mapping.scale; }
};

struct Stroke {
    double width = 1.5;
    std::optional<QColor> colour; ///< In place of each kind's own
};

/// The one painter of findings, for the viewer and for exports. Those outside `visible` are skipped.
void paintFindings(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible,
                   const Stroke& stroke = {});

/// Faint and dashed, under the findings.
void paintNearMisses(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible);

/// The picture at full size with its findings drawn on it, as 8-bit RGB. It needs no display.
Image annotate(const FrameResult& result);

} // namespace ocellus
