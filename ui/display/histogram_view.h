#pragma once

#include "ui/workspace/preview.h"

#include <QWidget>

namespace ocellus {

/// How a picture's values are spread, with the black point and the white point to drag.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    HistogramView();

    /// `picture` may be null.
    void present(std::shared_ptr<const Pyramid> image, const DisplayMapping& displayMapping);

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
    void paintPoints(QPainter& painter) const;

    std::shared_ptr<const Pyramid> image_;
    DisplayMapping displayMapping_;
    DisplayRange axis_; ///< It holds still during a drag
    std::vector<int> counts_;
    float DisplayRange::*dragged_ = nullptr;
};

} // namespace ocellus
