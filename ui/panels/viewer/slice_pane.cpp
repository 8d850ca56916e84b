#include "ui/panels/viewer/slice_pane.h"

#include "ui/render/mask_painter.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus::panels {
namespace {

constexpr int margin = 10;
constexpr int captionHeight = 26;

std::array<int, 3> axesOf(ops::Voxel voxel)
{
    return {voxel.x, voxel.y, voxel.z};
}

std::array<int, 3> lengthsOf(const ops::VolumeFormat& format)
{
    return {format.slice.shape.width, format.slice.shape.height, format.depth};
}

} // namespace

QColor colourOfAxis(int axis)
{
    constexpr std::array<QRgb, 3> okabeIto{0xFFD55E00, 0xFF009E73, 0xFF56B4E9};
    return okabeIto.at(axis);
}

void paintCaption(QPainter& painter, const QString& name, const QString& detail, const QColor& colour)
{
    const QRect row(margin, 0, painter.device()->width(), captionHeight);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(QPointF(row.left() + 4, row.center().y() + 1), 3.5, 3.5);
    painter.setPen(widgets::colours().text);
    painter.drawText(row.translated(14, 0), Qt::AlignVCenter, name);
    painter.setPen(widgets::colours().dim);
    painter.drawText(row.translated(24 + painter.fontMetrics().horizontalAdvance(name), 0), Qt::AlignVCenter, detail);
}

SlicePane::SlicePane(ops::Pane pane, const SharedPaneState& state, controllers::VolumeController& controller)
    : pane_(pane), horizontalAxis_(pane == ops::Pane::Zy ? 2 : 0), verticalAxis_(pane == ops::Pane::Xz ? 2 : 1),
      normalAxis_(3 - horizontalAxis_ - verticalAxis_), state_(state), controller_(controller)
{
    setAccessibleName(std::array{tr("XY"), tr("XZ"), tr("YZ")}.at(static_cast<std::size_t>(pane)));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
}

double SlicePane::zoomToFit() const
{
    const auto lengthAlong = [this](int axis) {
        return lengthsOf(views().format).at(axis) * ops::voxelAspectOf(views().format.pixelSize).at(axis);
    };
    return std::min(std::max(width() - 2 * margin, 1) / lengthAlong(horizontalAxis_),
                    std::max(height() - captionHeight - margin, 1) / lengthAlong(verticalAxis_));
}

QRectF SlicePane::area() const
{
    const ops::Vector3 voxel = ops::voxelAspectOf(views().format.pixelSize);
    const QSizeF step = state_.zoom * QSizeF(voxel.at(horizontalAxis_), voxel.at(verticalAxis_));
    const QPointF middle(width() / 2.0, (height() + captionHeight - margin) / 2.0);
    const Index3 lengths = lengthsOf(views().format);
    return {middle - QPointF((state_.centre.at(horizontalAxis_) + 0.5) * step.width(),
                             (state_.centre.at(verticalAxis_) + 0.5) * step.height()),
            QSizeF(lengths.at(horizontalAxis_) * step.width(), lengths.at(verticalAxis_) * step.height())};
}

render::ViewTransform SlicePane::viewTransform() const
{
    return {views().format.slice.shape, area().topLeft(), state_.zoom, state_.preview->result.mapping, 1,
            views().view.crosshair.z};
}

std::optional<render::DetectionIndex> SlicePane::detectionAt(QPointF position) const
{
    if (!state_.preview || pane_ != ops::Pane::Xy || !state_.showsDetections)
        return std::nullopt;
    return ocellus::render::detectionAt(position, state_.preview->result.detections, viewTransform(),
                                        state_.appearance);
}

QPointF SlicePane::positionOf(ops::Voxel voxel) const
{
    const QRectF shown = area();
    const auto fractionAlong = [&](int axis) {
        return (axesOf(voxel).at(axis) + 0.5) / lengthsOf(views().format).at(axis);
    };
    return shown.topLeft() +
           QPointF(fractionAlong(horizontalAxis_) * shown.width(), fractionAlong(verticalAxis_) * shown.height());
}

QPoint SlicePane::pixelAt(QPointF position) const
{
    const QRectF shown = area();
    const Index3 lengths = lengthsOf(views().format);
    return {static_cast<int>(std::floor((position.x() - shown.left()) / shown.width() * lengths.at(horizontalAxis_))),
            static_cast<int>(std::floor((position.y() - shown.top()) / shown.height() * lengths.at(verticalAxis_)))};
}

ops::Voxel SlicePane::voxelAt(QPoint pixel, int sliceOffset) const
{
    Index3 index = axesOf(controller_.crosshair());
    index.at(horizontalAxis_) = pixel.x();
    index.at(verticalAxis_) = pixel.y();
    index.at(normalAxis_) += sliceOffset;
    for (std::size_t axis = 0; axis < index.size(); ++axis)
        index.at(axis) = std::clamp(index.at(axis), 0, lengthsOf(views().format).at(axis) - 1);
    return {index[0], index[1], index[2]};
}

void SlicePane::moveCrosshair(QPoint by, int sliceOffset)
{
    const Index3 index = axesOf(controller_.crosshair());
    controller_.moveTo(voxelAt(QPoint(index.at(horizontalAxis_), index.at(verticalAxis_)) + by, sliceOffset));
}

void SlicePane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), widgets::colours().canvas);
    if (!state_.preview)
        return;
    const ops::Voxel crosshair = views().view.crosshair;
    const ScaleOffset& mapping = state_.preview->result.mapping;
    const ops::Vector3 inFrame{mapping.scale * crosshair.x + mapping.x, mapping.scale * crosshair.y + mapping.y,
                               1.0 * crosshair.z};
    paintCaption(painter, accessibleName(),
                 QString("%1 = %2").arg(QChar("xyz"[normalAxis_])).arg(inFrame.at(normalAxis_)),
                 colourOfAxis(normalAxis_));

    const QRectF shown = area();
    const QRectF visible = shown & rect().adjusted(0, captionHeight, 0, 0);
    painter.setClipRect(visible);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(shown, widgets::colours().panel);
    constexpr double minSharpZoom = 4;
    painter.setRenderHint(QPainter::SmoothPixmapTransform, state_.zoom < minSharpZoom);
    painter.drawImage(shown, state_.panes.at(static_cast<std::size_t>(pane_)));
    if (pane_ == ops::Pane::Xy) {

        if (state_.showsDetections)
            render::paintDetections(painter, state_.preview->result.detections, viewTransform(), visible,
                                    state_.appearance, render::RenderTarget::Screen);
        render::paintHighlight(painter, state_.highlight, viewTransform(), visible);
    } else if (state_.showsDetections) {
        paintSideMasks(painter, visible);
    }

    // Leave a gap in the crosshair, so that the voxel under it stays visible.
    constexpr double gap = 7;
    const QPointF at = positionOf(crosshair);
    painter.setOpacity(0.8);
    painter.setPen(colourOfAxis(horizontalAxis_));
    painter.drawLines({QLineF(at.x(), shown.top() - gap, at.x(), at.y() - gap),
                       QLineF(at.x(), at.y() + gap, at.x(), shown.bottom() + gap)});
    painter.setPen(colourOfAxis(verticalAxis_));
    painter.drawLines({QLineF(shown.left() - gap, at.y(), at.x() - gap, at.y()),
                       QLineF(at.x() + gap, at.y(), shown.right() + gap, at.y())});
}

void SlicePane::paintSideMasks(QPainter& painter, const QRectF& visible) const
{
    const Table* particles = state_.preview->result.detections.find(ShapeKind::Particle);
    if (!particles || !particles->schema().isVolumetric())
        return;
    const Index3 lengths = lengthsOf(views().format);
    const QTransform toDevice =
        QTransform::fromTranslate(area().left(), area().top())
            .scale(area().width() / lengths.at(horizontalAxis_), area().height() / lengths.at(verticalAxis_));
    const ops::Voxel at = views().view.crosshair;
    render::paintMasks(
        painter, *particles, visible, state_.appearance, std::nullopt, [&](const Mask& /*mask*/, const Chord& chord) {
            if (pane_ == ops::Pane::Xz)
                return chord.y == at.y ? toDevice.mapRect(QRectF(chord.left, chord.z, chord.right - chord.left, 1))
                                       : QRectF();
            return chord.left <= at.x && at.x < chord.right ? toDevice.mapRect(QRectF(chord.z, chord.y, 1, 1))
                                                            : QRectF();
        });
}

void SlicePane::mousePressEvent(QMouseEvent* event)
{
    if (const std::optional<render::DetectionIndex> detection = detectionAt(event->position()))
        Q_EMIT detectionClicked(*detection);
    mouseMoveEvent(event);
}

void SlicePane::mouseMoveEvent(QMouseEvent* event)
{
    if (!state_.preview)
        return;
    const QPoint pixel = pixelAt(event->position());
    if (event->buttons() & Qt::LeftButton)
        controller_.moveTo(voxelAt(pixel));
    const bool isOnIt = state_.panes.at(static_cast<std::size_t>(pane_)).rect().contains(pixel);
    Q_EMIT hovered(voxelAt(pixel), isOnIt ? std::optional(pixel) : std::nullopt);
    Q_EMIT detectionHovered(detectionAt(event->position()));
}

void SlicePane::wheelEvent(QWheelEvent* event)
{
    if (!state_.preview)
        return;
    constexpr int notch = QWheelEvent::DefaultDeltasPerStep;
    if (event->modifiers() & Qt::ControlModifier) {
        Q_EMIT zoomRequested(std::exp2(event->angleDelta().y() / (4.0 * notch)));
        return;
    }
    wheelAngle_ += event->angleDelta().y();
    moveCrosshair({}, -wheelAngle_ / notch);
    wheelAngle_ %= notch;
}

void SlicePane::keyPressEvent(QKeyEvent* event)
{
    const QPoint by = widgets::arrowDirection(*event);
    const int sliceOffset = widgets::keyDirection(*event, Qt::Key_PageUp, Qt::Key_PageDown);
    event->setAccepted(state_.preview && (!by.isNull() || sliceOffset != 0));
    if (event->isAccepted())
        moveCrosshair(by, sliceOffset);
}

void SlicePane::leaveEvent(QEvent* /*event*/)
{
    Q_EMIT hovered({}, std::nullopt);
    Q_EMIT detectionHovered(std::nullopt);
}

} // namespace ocellus::panels
