#include "ui/panels/viewer/image_view.h"

#include "ui/panels/viewer/match_painter.h"
#include "ui/panels/viewer/pixel_grid.h"
#include "ui/widgets/theme.h"

#include <QPainter>

// ImageView's state and painting. Mouse and keyboard handling is in image_view_input.cpp.

namespace ocellus::panels {
namespace {

void paintLabel(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side)
{
    QRectF label({}, painter.fontMetrics().size(0, text) + QSize(16, 6));
    if (side == Qt::AlignLeft)
        label.moveTopRight(anchor - QPointF(8, 0));
    else
        label.moveTopLeft(anchor + QPointF(8, 0));
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 170));
    painter.drawRoundedRect(label, 5, 5);
    painter.setPen(Qt::white);
    painter.drawText(label, Qt::AlignCenter, text);
}

void paintDivider(QPainter& painter, double x, const QRectF& shown)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF(x - 1, shown.top(), 2, shown.height()), Qt::white);
    paintLabel(painter, ImageView::tr("Before"), {x, shown.top() + 8}, Qt::AlignLeft);
    paintLabel(painter, ImageView::tr("After"), {x, shown.top() + 8}, Qt::AlignRight);
    const QPointF knob(x, shown.center().y());
    painter.setPen(QPen(QColor(0, 0, 0, 120), 1));
    painter.setBrush(Qt::white);
    painter.drawEllipse(knob, 11, 11);
    painter.setPen(QPen(Qt::black, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    for (const double direction : {-1.0, 1.0})
        painter.drawPolyline(QPolygonF(
            {knob + QPointF(3 * direction, -3), knob + QPointF(6 * direction, 0), knob + QPointF(3 * direction, 3)}));
}

} // namespace

ImageView::ImageView(model::Workspace& workspace) : workspace_(workspace)
{
    setAccessibleName(tr("Image"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    connect(&workspace, &model::Workspace::appearanceChanged, this, &ImageView::applyAppearance);
    connect(&workspace, &model::Workspace::loaded, this,
            [this](const document::ViewState& viewState) { pendingViewState_ = viewState; });
    connect(&workspace.selectionModel(), &model::SelectionModel::hoverChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace.selectionModel(), &model::SelectionModel::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace.selectionModel(), &model::SelectionModel::revealRequested, this, &ImageView::reveal);
}

void ImageView::setPreview(controllers::SharedPreview preview)
{
    preview_ = std::move(preview);
    applyAppearance();
    layOut();
}

void ImageView::applyAppearance()
{
    after_.set(preview_ ? preview_->after : nullptr, workspace_.appearance());
    before_.set(preview_ ? preview_->before : nullptr, workspace_.appearance());
    update();
}

void ImageView::layOut()
{
    if (!preview_) {
        updateHover();
        return;
    }
    const Shape shape = preview_->result.image.shape();
    const QRectF image(0, 0, shape.width, shape.height);
    viewport_.setImage(preview_->result,
                       showsReference() ? image | referenceRect(preview_->referenceImage.size(), shape) : image);
    if (const std::optional<document::ViewState> viewState = std::exchange(pendingViewState_, std::nullopt))
        viewport_.setCamera(viewState->camera);
    onViewportChanged();
}

void ImageView::setPlaceholder(const QString& text)
{
    placeholder_ = text;
    update();
}

void ImageView::setDetectionsVisible(bool visible)
{
    showsDetections_ = visible;
    update();
}

void ImageView::setGridVisible(bool visible)
{
    showsGrid_ = visible;
    update();
}

void ImageView::setMatchesVisible(bool visible)
{
    showsMatches_ = visible;
    layOut();
}

void ImageView::setPicking(bool picking)
{
    if (std::exchange(isPicking_, picking) != picking)
        Q_EMIT pickingChanged(picking);
}

void ImageView::setTool(std::unique_ptr<Tool> tool)
{
    tool_ = std::move(tool);
    drag_ = Drag::None;
    if (tool_) {
        setPicking(false);
        setFocus();
    }
    update();
}

void ImageView::fit()
{
    viewport_.fit();
    onViewportChanged();
}

void ImageView::zoomBy(double factor)
{
    viewport_.zoomAbout(viewport_.middle(), viewTransform().zoom * factor);
    onViewportChanged();
}

void ImageView::showActualSize()
{
    zoomBy(1 / (viewTransform().zoom * devicePixelRatioF()));
}

void ImageView::reveal(QPointF inFrame)
{
    const QPointF position = viewTransform().toDevice(inFrame.x(), inFrame.y());
    if (!viewport_.camera() || QRectF(rect()).contains(position))
        return;
    viewport_.moveBy(viewport_.middle() - position);
    onViewportChanged();
}

void ImageView::onViewportChanged()
{
    if (preview_) {
        workspace_.storeCamera(viewport_.camera());
        Q_EMIT zoomChanged(viewTransform().zoom * devicePixelRatioF());
    }
    updateHover();
    update();
}

void ImageView::resizeEvent(QResizeEvent* /*event*/)
{
    viewport_.resize(size());
    onViewportChanged();
}

void ImageView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), widgets::colours().canvas);
    if (!preview_) {
        painter.setPen(widgets::colours().dim);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    const Detections& detections = preview_->result.detections;
    after_.paint(painter, viewTransform().area(), rect());
    if (showsGrid_)
        paintPixelGrid(painter, preview_->result.image, after_.displayMapping(), viewTransform(), rect());
    if (showsDetections_) {
        render::paintNearMisses(painter, detections, viewTransform(), rect(), workspace_.appearance());
        render::paintDetections(painter, detections, viewTransform(), rect(), workspace_.appearance(),
                                render::RenderTarget::Screen);
    }
    paintAnnotations(painter);
    if (isComparing())
        paintBefore(painter);
    if (showsReference())
        paintMatches(painter, *preview_, viewTransform(), workspace_.appearance());
    render::paintHighlight(painter, workspace_.selectionModel().highlighted(detections), viewTransform(), rect());
    if (tool_)
        paintTool(painter);
    if (const Box box = drag_ == Drag::Box ? pickedBox() : Box(); !box.isEmpty()) {
        const QRectF shown(viewTransform().origin + viewTransform().zoom * QPointF(box.left, box.top),
                           viewTransform().zoom * QSizeF(box.width(), box.height()));
        painter.setPen(QPen(Qt::black, 3));
        painter.drawRect(shown);
        painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
        painter.drawRect(shown);
    }
}

void ImageView::paintAnnotations(QPainter& painter)
{
    Appearance appearance = workspace_.appearance();
    appearance.hasScaleBar = true;
    appearance.hasTimeStamp = false;
    if (!showsDetections_) {
        for (const Layer* layer : layersOf(ops::catalogue()))
            appearance.setShown(*layer, false);
    }
    const render::PaintContext paintContext{
        .viewTransform = viewTransform(), .visible = rect(), .dimsOutsideRegions = true};
    render::paintOverlays(painter, render::overlaysOf(preview_->result, paintContext, appearance),
                          viewTransform().area());
}

void ImageView::paintTool(QPainter& painter)
{
    render::paintOverlays(painter, std::array{tool_->overlay(preview_->result, viewTransform())}, rect());
    painter.setRenderHint(QPainter::Antialiasing);
    paintLabel(painter, fontMetrics().elidedText(tool_->hint(), Qt::ElideRight, width() - 32), {0, 8}, Qt::AlignRight);
}

void ImageView::paintBefore(QPainter& painter)
{
    // The pipeline may have cropped or resized the frame, so the input needs its own transform.
    const Image& frame = preview_->before->levels.front();
    const render::ViewTransform whole{frame.shape(), viewTransform().toDevice(-0.5, -0.5), viewTransform().length(1)};
    const QRectF shown = viewTransform().area() & rect();
    const QRectF left = shown & QRectF(0, 0, dividerX(), height());
    painter.save();
    painter.setClipRect(left);
    before_.paint(painter, whole.area(), left);
    if (showsGrid_)
        paintPixelGrid(painter, frame, before_.displayMapping(), whole, left);
    painter.setClipping(false);
    paintDivider(painter, dividerX(), shown);
    painter.restore();
}

} // namespace ocellus::panels
