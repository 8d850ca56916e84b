#pragma once

#include "engine/annotate/view_transform.h"
#include "engine/core/appearance.h"
#include "engine/core/frame.h"

#include <QImage>

class QPainter;

namespace ocellus {

/// On a screen, many rings are drawn in a quicker way that is a little softer.
enum class RenderTarget { File, Screen };

/// The one painter of findings, for the viewer and for exports. Those outside `visible` are skipped.
void paintDetections(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance, RenderTarget target);

/// Faint and dashed, under the findings.
void paintNearMisses(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance);

/// White on black, to stand out from any layer and any picture.
void paintHighlight(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                    const QRectF& visible);

/// The same, with lines that keep their weight when a picture of this shape is shrunk to fit a page.
Appearance forPrint(Appearance appearance, Shape shape);

/// The picture at full size with its findings and marks drawn on it. It needs no display.
QImage paintAnnotated(const FrameResult& result, const Appearance& appearance = {});

/// The same with nothing drawn on it.
QImage paintPlain(const FrameResult& result, const Appearance& appearance);

/// The annotated picture as 8-bit RGB.
Image annotate(const FrameResult& result, const Appearance& appearance = {});

} // namespace ocellus
