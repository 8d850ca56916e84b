#pragma once

#include "ui/controllers/object_scan.h"

#include <QWidget>

namespace ocellus::panels {

/// Bar graph above the frame slider, of the matched object's inlier count in each frame. A click or a drag seeks.
class InlierStrip : public QWidget {
    Q_OBJECT

public:
    InlierStrip(model::Workspace& workspace, const controllers::ObjectScan& scan);

    double xOf(double frame) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    int frameAt(double x) const;

    model::Workspace& workspace_;
    const controllers::ObjectScan& scan_;
};

} // namespace ocellus::panels
