#pragma once

#include "engine/data/appearance.h"
#include "engine/data/frame.h"
#include "ui/render/view_transform.h"

#include <QImage>

class QPainter;

namespace ocellus::render {

/// On Screen, large numbers of rings are drawn by a faster, slightly softer method.
enum class RenderTarget { File, Screen };

/// Draws detections, for both the viewer and exports. Those outside `visible` are skipped.
void paintDetections(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance, RenderTarget target);

/// Draws the near misses faint and dashed, to go under the detections.
void paintNearMisses(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance);

/// Draws detections in bold white, to stand out against any layer and any image.
void paintHighlight(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                    const QRectF& visible);

/// Widens the lines so that they stay visible when an image of this shape is shrunk to fit a page.
Appearance forPrint(Appearance appearance, Shape shape);

/// Renders the image at full size with its detections and overlays. Needs no display.
QImage paintAnnotated(const FrameResult& result, const Appearance& appearance = {});

/// Renders the image without detections or overlays.
QImage paintPlain(const FrameResult& result, const Appearance& appearance);

/// paintAnnotated() as an 8-bit RGB Image.
Image annotate(const FrameResult& result, const Appearance& appearance, const Allocator& allocate);

} // namespace ocellus::render
