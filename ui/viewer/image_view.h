#pragma once

#include "ui/viewer/abstract_view.h"
#include "ui/viewer/tiled_image.h"
#include "ui/viewer/tool.h"
#include "ui/viewer/viewport.h"
#include "ui/workspace/workspace.h"

namespace ocellus {

/// Shows a preview with its findings. The wheel zooms about the cursor, a drag pans, and a click selects a finding.
class ImageView : public AbstractView {
    Q_OBJECT

public:
    explicit ImageView(Workspace& workspace);

    /// The view stays where it is while the picture's size does.
    void setPreview(SharedPreview preview);

    /// Shown while there is no picture.
    void setPlaceholder(const QString& text);

    void setDetectionsVisible(bool shows) override;
    void setGridVisible(bool shows);

    /// The reference beside the picture, with lines between their inliers.
    void setMatchesVisible(bool shows);

    /// Until a box is picked, a drag draws one. With Shift, it always does.
    void setPicking(bool picking);

    /// With none, a drag pans and a click selects.
    void setTool(std::unique_ptr<Tool> tool);

    const ViewTransform& viewTransform() const { return viewport_.viewTransform(); }
    void fit() override;
    void zoomBy(double factor) override;
    void showActualSize() override;

    /// Where "before" ends and "after" begins, while they are compared.
    double dividerX() const { return dividerFraction_ * width(); }

Q_SIGNALS:
    void pickingChanged(bool picking);
    void picked(const ocellus::Image& part);
    void dragOutRequested();
    void toolCancelled();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// What the held button is doing. A click becomes a pan or a drag out once the cursor moves.
    enum class Drag { None, Click, Pan, Box, Divider, Tool };

    bool showsReference() const { return showsMatches_ && preview_ && !preview_->referenceImage.isNull(); }
    bool isComparing() const { return preview_ && preview_->before; }
    bool isOnDivider(QPointF place) const;
    std::optional<DetectionIndex> detectionUnderCursor() const;
    Box pickedBox() const;
    Tool::PointerEvent pointerEventOf(const QMouseEvent& event) const;
    bool passToTool(Qt::Key key);

    void layOut();
    void shade();
    void reveal(QPointF inFrame);

    /// After the viewport has changed.
    void moved();
    void followCursor();
    void paintBefore(QPainter& painter);
    void paintMarks(QPainter& painter);
    void paintTool(QPainter& painter);

    Workspace& workspace_;
    SharedPreview preview_;
    TiledImage after_, before_;
    Viewport viewport_;
    std::unique_ptr<Tool> tool_;
    std::optional<ViewState> awaited_; ///< To go to, once there is a picture
    QString placeholder_;
    bool showsDetections_ = true;
    bool showsGrid_ = true;
    bool showsMatches_ = false;
    bool isPicking_ = false;
    double dividerFraction_ = 0.5;
    Drag drag_ = Drag::None;
    QPointF dragStart_;
    std::optional<QPointF> cursor_;
};

} // namespace ocellus
