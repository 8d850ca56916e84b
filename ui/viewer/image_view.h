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
    void setShowsNearMisses(bool shows);

    /// The reference beside the picture, with lines between their inliers.
    void setShowsMatches(bool shows);

    /// Until a box is picked, a drag draws one. With Shift, it always does.
    void setPicking(bool picking);

    const Placement& placement() const { return placement_; }
    void fit() override;
    void zoomBy(double factor) override;
    void showActualSize() override;

Q_SIGNALS:
    void pickingChanged(bool picking);
    void picked(const ocellus::Image& part);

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
    bool showsSought() const { return showsMatches_ && preview_ && !preview_->sought.isNull(); }

    /// All that shows, in the picture's pixels.
    QRectF extent() const;
    Box pickedBox() const;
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
    bool showsNearMisses_ = true;
    bool showsMatches_ = false;
    bool isPicking_ = false;
    std::optional<QPointF> boxStart_;
    std::optional<QPointF> cursor_;
    std::optional<QPointF> grip_; ///< From the picture's origin to where the drag began
};

} // namespace ocellus
