#pragma once

#include "ui/controllers/preview.h"

#include <QWidget>

namespace ocellus::panels {

/// Intensity histogram of an image, with draggable handles for the black point and the white point.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    HistogramView();

    /// `image` may be null.
    void setImage(std::shared_ptr<const controllers::Pyramid> image, const render::DisplayMapping& displayMapping);

    double xOf(float value) const;

Q_SIGNALS:
    void grabbed();
    void rangeDragged(ocellus::DisplayRange range);
    void released();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    void recount();
    void paintHandles(QPainter& painter) const;

    std::shared_ptr<const controllers::Pyramid> image_;
    render::DisplayMapping displayMapping_;
    DisplayRange axis_; ///< Range of the x axis; fixed during a drag
    std::vector<int> counts_;
    float DisplayRange::*dragged_ = nullptr;
};

} // namespace ocellus::panels
