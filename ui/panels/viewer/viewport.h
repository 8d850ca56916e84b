#pragma once

#include "engine/document/document.h"
#include "ui/render/view_transform.h"

namespace ocellus::panels {

/// Pan and zoom state of an image within a window.
class Viewport {
public:
    const render::ViewTransform& viewTransform() const { return viewTransform_; }

    /// `extent` bounds everything that is drawn, in image pixels. The view is fitted again only when it changes.
    void setImage(const FrameResult& result, const QRectF& extent);
    void resize(QSizeF window);

    /// Fits the image to the window, and keeps it fitted until the next pan or zoom.
    void fit();
    void zoomAbout(QPointF anchor, double zoom);
    void moveBy(QPointF shift);

    /// Empty while the image is fitted to the window.
    std::optional<document::Camera> camera() const;
    void setCamera(const std::optional<document::Camera>& camera);

    QPointF middle() const { return {window_.width() / 2, window_.height() / 2}; }

    /// Maps a window position to image pixels, with the origin at the image's top left corner.
    QPointF toImage(QPointF position) const { return (position - viewTransform_.origin) / viewTransform_.zoom; }

private:
    double zoomToFit() const;
    void centreOn(const document::Camera& camera);

    render::ViewTransform viewTransform_;
    QRectF extent_;
    QSizeF window_;
    bool staysFitted_ = true;
};

} // namespace ocellus::panels
