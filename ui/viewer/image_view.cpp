#include "ui/viewer/image_view.h"

#include "ui/style/theme.h"
#include "ui/viewer/match_painter.h"
#include "ui/viewer/pixel_grid.h"

#include <QPainter>

// What the view shows. How it answers the mouse and the keys is in image_view_input.cpp.

namespace ocellus {
namespace {

void paintTag(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side)
{
    QRectF tag({}, painter.fontMetrics().size(0, text) + QSize(16, 6));
    if (side == Qt::AlignLeft)
        tag.moveTopRight(anchor - QPointF(8, 0));
    else
        tag.moveTopLeft(anchor + QPointF(8, 0));
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 170));
    painter.drawRoundedRect(tag, 5, 5);
    painter.setPen(Qt::white);
    painter.drawText(tag, Qt::AlignCenter, text);
}

void paintWipe(QPainter& painter, double x, const QRectF& shown)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF(x - 1, shown.top(), 2, shown.height()), Qt::white);
    paintTag(painter, ImageView::tr("Before"), {x, shown.top() + 8}, Qt::AlignLeft);
    paintTag(painter, ImageView::tr("After"), {x, shown.top() + 8}, Qt::AlignRight);
    const QPointF knob(x, shown.center().y());
    painter.setPen(QPen(QColor(0, 0, 0, 120), 1));
    painter.setBrush(Qt::white);
    painter.drawEllipse(knob, 11, 11);
    painter.setPen(QPen(Qt::black, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    for (const double way : {-1.0, 1.0})
        painter.drawPolyline(
            QPolygonF({knob + QPointF(3 * way, -3), knob + QPointF(6 * way, 0), knob + QPointF(3 * way, 3)}));
}

} // namespace

ImageView::ImageView(Workspace& workspace) : workspace_(workspace)
{
    setAccessibleName(tr("Picture"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    connect(&workspace, &Workspace::appearanceChanged, this, &ImageView::shade);
    connect(&workspace, &Workspace::loaded, this, [this](const Outlook& outlook) { awaited_ = outlook; });
    connect(&workspace.focus(), &FindingFocus::hoverChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace.focus(), &FindingFocus::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace.focus(), &FindingFocus::revealAsked, this, &ImageView::reveal);
}

void ImageView::setPreview(SharedPreview preview)
{
    preview_ = std::move(preview);
    shade();
    layOut();
}

void ImageView::shade()
{
    after_.set(preview_ ? preview_->after : nullptr, workspace_.appearance());
    before_.set(preview_ ? preview_->before : nullptr, workspace_.appearance());
    update();
}

void ImageView::layOut()
{
    if (!preview_) {
        followCursor();
        return;
    }
    const Shape shape = preview_->result.picture.shape();
    const QRectF picture(0, 0, shape.width, shape.height);
    viewport_.setPicture(shape, preview_->result.mapping,
                         showsSought() ? picture | placeBeside(preview_->sought.size(), shape) : picture);
    if (const std::optional<Outlook> outlook = std::exchange(awaited_, std::nullopt))
        viewport_.aim(outlook->camera);
    moved();
}

void ImageView::setPlaceholder(const QString& text)
{
    placeholder_ = text;
    update();
}

void ImageView::setShowsFindings(bool shows)
{
    showsFindings_ = shows;
    update();
}

void ImageView::setShowsGrid(bool shows)
{
    showsGrid_ = shows;
    update();
}

void ImageView::setShowsMatches(bool shows)
{
    showsMatches_ = shows;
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
    moved();
}

void ImageView::zoomBy(double factor)
{
    viewport_.zoomAbout(viewport_.middle(), placement().zoom * factor);
    moved();
}

void ImageView::showActualSize()
{
    zoomBy(1 / (placement().zoom * devicePixelRatioF()));
}

void ImageView::reveal(QPointF inFrame)
{
    const QPointF place = placement().place(inFrame.x(), inFrame.y());
    if (!viewport_.camera() || QRectF(rect()).contains(place))
        return;
    viewport_.moveBy(viewport_.middle() - place);
    moved();
}

void ImageView::moved()
{
    if (preview_) {
        workspace_.noteCamera(viewport_.camera());
        Q_EMIT zoomChanged(placement().zoom * devicePixelRatioF());
    }
    followCursor();
    update();
}

void ImageView::resizeEvent(QResizeEvent* /*event*/)
{
    viewport_.resize(size());
    moved();
}

void ImageView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours().canvas);
    if (!preview_) {
        painter.setPen(colours().dim);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    const Findings& findings = preview_->result.findings;
    after_.paint(painter, placement().area(), rect());
    if (showsGrid_)
        paintPixelGrid(painter, preview_->result.picture, after_.shading(), placement(), rect());
    if (showsFindings_) {
        paintNearMisses(painter, findings, placement(), rect(), workspace_.appearance());
        paintFindings(painter, findings, placement(), rect(), workspace_.appearance(), Medium::Screen);
    }
    paintMarks(painter);
    if (compares())
        paintBefore(painter);
    if (showsSought())
        paintMatches(painter, *preview_, placement(), workspace_.appearance());
    paintHighlight(painter, workspace_.focus().litAmong(findings), placement(), rect());
    if (tool_)
        paintTool(painter);
    if (const Box box = drag_ == Drag::Box ? pickedBox() : Box(); !box.isEmpty()) {
        const QRectF shown(placement().origin + placement().zoom * QPointF(box.left, box.top),
                           placement().zoom * QSizeF(box.width(), box.height()));
        painter.setPen(QPen(Qt::black, 3));
        painter.drawRect(shown);
        painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
        painter.drawRect(shown);
    }
}

void ImageView::paintMarks(QPainter& painter)
{
    Appearance appearance = workspace_.appearance();
    appearance.hasScaleBar = true;
    appearance.hasTimeStamp = false;
    for (const Layer layer : {Layer::Circles, Layer::Tracks})
        appearance[layer].isShown &= showsFindings_;
    const Easel easel{.placement = placement(), .visible = rect(), .dimsOutsideRegions = true};
    paintDrawings(painter, drawingsOf(preview_->result, easel, appearance), placement().area());
}

void ImageView::paintTool(QPainter& painter)
{
    paintDrawings(painter, std::array{tool_->drawing(preview_->result, placement())}, rect());
    painter.setRenderHint(QPainter::Antialiasing);
    paintTag(painter, fontMetrics().elidedText(tool_->hint(), Qt::ElideRight, width() - 32), {0, 8}, Qt::AlignRight);
}

void ImageView::paintBefore(QPainter& painter)
{
    // The frame may have been cropped or resized since, so it has a placement of its own.
    const Image& frame = preview_->before->levels.front();
    const Placement whole{frame.shape(), placement().place(-0.5, -0.5), placement().length(1)};
    const QRectF shown = placement().area() & rect();
    const QRectF left = shown & QRectF(0, 0, wipeX(), height());
    painter.save();
    painter.setClipRect(left);
    before_.paint(painter, whole.area(), left);
    if (showsGrid_)
        paintPixelGrid(painter, frame, before_.shading(), whole, left);
    painter.setClipping(false);
    paintWipe(painter, wipeX(), shown);
    painter.restore();
}

} // namespace ocellus
