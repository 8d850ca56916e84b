#pragma once

#include "engine/annotate/annotate.h"
#include "ui/viewer/view.h"

namespace ocellus {

/// Shows a preview with its findings. The wheel zooms about the cursor, a drag pans, and a double click fits.
class ImageView : public View {
    Q_OBJECT

public:
    ImageView();

    /// The view stays where it is while the picture's size does.
    void setPreview(SharedPreview preview);

    /// Shown while there is no picture.
    void setPlaceholder(const QString& text);

    void setHighlight(const Findings& findings) override;
    void setShowsFindings(bool shows) override;

    const Placement& placement() const { return placement_; }
    void fit() override;
    void zoomBy(double factor) override;
    void showActualSize() override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    double fittingZoom() const;
    void zoomAbout(QPointF anchor, double zoom);
    void moveTo(QPointF origin);
    void paintPicture(QPainter& painter) const;
    void updateReadout();

    SharedPreview preview_;
    QString placeholder_;
    Findings highlight_;
    Placement placement_;
    bool staysFitted_ = true;
    bool showsFindings_ = true;
    std::optional<QPointF> cursor_;
    std::optional<QPointF> grip_; ///< From the picture's origin to where the drag began
};

} // namespace ocellus
