#pragma once

#include "ui/model/workspace.h"
#include "ui/panels/viewer/abstract_view.h"
#include "ui/panels/viewer/tiled_image.h"
#include "ui/panels/viewer/tool.h"
#include "ui/panels/viewer/viewport.h"

namespace ocellus::panels {

/// 2D view of a preview image and its detections. The wheel zooms about the cursor, a drag pans, and a click selects.
class ImageView : public AbstractView {
    Q_OBJECT

public:
    explicit ImageView(model::Workspace& workspace);

    /// Keeps the pan and zoom unless the image size changes.
    void setPreview(controllers::SharedPreview preview);

    /// Sets the text to show while there is no image.
    void setPlaceholder(const QString& text);

    void setDetectionsVisible(bool visible) override;
    void setGridVisible(bool visible);

    /// Shows the reference image beside the image, with lines joining the inlier matches.
    void setMatchesVisible(bool visible);

    /// While picking, a drag draws a box and emits picked(). Shift+drag does so at any time.
    void setPicking(bool picking);

    /// With a null tool, a drag pans and a click selects.
    void setTool(std::unique_ptr<Tool> tool);

    const render::ViewTransform& viewTransform() const { return viewport_.viewTransform(); }
    void fit() override;
    void zoomBy(double factor) override;
    void showActualSize() override;

    /// The x coordinate of the divider in the before/after comparison.
    double dividerX() const { return dividerFraction_ * width(); }

Q_SIGNALS:
    void pickingChanged(bool picking);
    void picked(const ocellus::Image& part);

    /// The user began a Ctrl+drag, to drop the image on another application.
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
    /// What the current mouse drag does. A Click becomes a Pan, or a drag-and-drop with Ctrl, once the cursor moves.
    enum class Drag { None, Click, Pan, Box, Divider, Tool };

    bool showsReference() const { return showsMatches_ && preview_ && !preview_->referenceImage.isNull(); }
    bool isComparing() const { return preview_ && preview_->before; }
    bool isOnDivider(QPointF position) const;
    std::optional<render::DetectionIndex> detectionUnderCursor() const;
    Box pickedBox() const;
    Tool::PointerEvent pointerEventOf(const QMouseEvent& event) const;
    bool passToTool(Qt::Key key);

    void layOut();
    void applyAppearance();
    void reveal(QPointF inFrame);

    void onViewportChanged();
    void updateHover();
    void paintBefore(QPainter& painter);
    void paintAnnotations(QPainter& painter);
    void paintTool(QPainter& painter);

    model::Workspace& workspace_;
    controllers::SharedPreview preview_;
    TiledImage after_, before_;
    Viewport viewport_;
    std::unique_ptr<Tool> tool_;
    std::optional<document::ViewState> pendingViewState_; ///< To restore once there is an image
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

} // namespace ocellus::panels
