#pragma once

#include "engine/annotate/view_transform.h"
#include "engine/document/document.h"

namespace ocellus {

/// The geometry of panning and zooming a picture within a window of some size.
class Viewport {
public:
    const ViewTransform& viewTransform() const { return viewTransform_; }

    /// `extent` is all that shows, in the picture's pixels. The view stays where it is while that does.
    void setImage(Shape shape, const ScaleOffset& mapping, const QRectF& extent);
    void resize(QSizeF window);

    /// It then stays fitted, until it is moved or zoomed.
    void fit();
    void zoomAbout(QPointF anchor, double zoom);
    void moveBy(QPointF shift);

    /// None while it is fitted.
    std::optional<Camera> camera() const;
    void aim(const std::optional<Camera>& camera);

    QPointF middle() const { return {window_.width() / 2, window_.height() / 2}; }

    /// In which the picture's corner is at zero.
    QPointF inImage(QPointF place) const { return (place - viewTransform_.origin) / viewTransform_.zoom; }

private:
    double zoomToFit() const;
    void place(const Camera& camera);

    ViewTransform viewTransform_;
    QRectF extent_;
    QSizeF window_;
    bool staysFitted_ = true;
};

} // namespace ocellus
