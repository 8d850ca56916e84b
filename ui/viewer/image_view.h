#pragma once

#include "engine/annotate/annotate.h"
#include "ui/workspace/preview.h"

#include <QWidget>

namespace ocellus {

/// Shows a preview with its findings. The wheel zooms about the cursor, a drag pans, and a double click fits.
class ImageView : public QWidget {
    Q_OBJECT

public:
    ImageView();

    /// The view stays where it is while the picture's size does.
    void setPreview(SharedPreview preview);

    /// Shown while there is no picture.
    void setPlaceholder(const QString& text);

    void setHighlight(const Findings& findings);
    void setShowsFindings(bool shows);

    const Placement& placement() const { return placement_; }
    void fit();
    void zoomBy(double factor);
    void showActualSize();

Q_SIGNALS:
    /// In screen pixels for each of the picture's.
    void zoomChanged(double zoom);

    /// The place and the value under the cursor; empty when it is off the picture.
    void readoutChanged(const QString& text);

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
