#include "engine/annotate/annotate.h"

#include "engine/annotate/display.h"
#include "engine/annotate/outline.h"
#include "engine/annotate/overlay.h"

#include <QPainter>

#include <numbers>

namespace ocellus {
namespace {

bool intersects(QPointF centre, double reach, const QRectF& area)
{
    return centre.x() + reach >= area.left() && centre.x() - reach <= area.right() &&
           centre.y() + reach >= area.top() && centre.y() - reach <= area.bottom();
}

/// From the finest to the quickest.
enum class Edges { Exact, Hairs, Jagged };

Edges edgesFor(std::size_t detections, std::size_t maxSmooth, RenderTarget target)
{
    constexpr std::size_t few = 60;
    if (detections > maxSmooth)
        return Edges::Jagged;
    return target == RenderTarget::Screen && detections > few ? Edges::Hairs : Edges::Exact;
}

/// Draws with the painter's pen, within the picture.
class PainterCanvas {
public:
    PainterCanvas(QPainter& painter, const ViewTransform& viewTransform, const QRectF& visible, Edges edges)
        : painter_(painter), visible_(visible), edges_(edges), pixelRatio_(painter.deviceTransform().m11())
    {
        painter.save();
        painter.setClipRect(viewTransform.area(), Qt::IntersectClip);
        painter.setBrush(Qt::NoBrush);
        painter.setRenderHint(QPainter::Antialiasing, edges != Edges::Jagged);
    }

    ~PainterCanvas() { painter_.restore(); }
    PainterCanvas(const PainterCanvas&) = delete;
    PainterCanvas& operator=(const PainterCanvas&) = delete;

    void ring(QPointF centre, double radius)
    {
        if (!intersects(centre, radius, visible_))
            return;
        // Qt has a far quicker way with whole numbers, which only the unsmoothed can use.
        if (edges_ == Edges::Jagged)
            painter_.drawEllipse(centre.toPoint(), qRound(radius), qRound(radius));
        else if (const double width = painter_.pen().widthF() * pixelRatio_;
                 edges_ == Edges::Hairs && width > 1 && width <= widestOfHairs)
            ringOfHairs(centre, radius, width);
        else
            painter_.drawEllipse(centre, radius, radius);
    }

    void line(const QLineF& line)
    {
        if (intersects(line.center(), std::max(std::abs(line.dx()), std::abs(line.dy())) / 2, visible_))
            painter_.drawLine(line);
    }

private:
    static constexpr double widestOfHairs = 3;

    /// Hairlines side by side look much like a thin stroke, and take a quarter of its time. `width` is in pixels.
    void ringOfHairs(QPointF centre, double radius, double width)
    {
        constexpr double hairWidth = 0.9;
        const int hairs = qCeil(width / hairWidth);
        const QPen pen = painter_.pen();
        painter_.setPen(QPen(pen.color(), 0));
        for (int hair = 0; hair < hairs; ++hair) {
            const double own = radius + (hair / (hairs - 1.0) - 0.5) * (width - hairWidth) / pixelRatio_;
            painter_.drawEllipse(centre, own, own);
        }
        painter_.setPen(pen);
    }

    QPainter& painter_;
    QRectF visible_;
    Edges edges_;
    double pixelRatio_;
};

template <typename Detection>
void paintList(QPainter& painter, const std::vector<Detection>& list, const ViewTransform& viewTransform,
               const QRectF& visible, const LayerStyle& style, Edges edges)
{
    // A crowd is drawn in hairlines, which hide less of the picture and are many times quicker. Keypoints overlap, so
    // fewer make a crowd, unless heavier lines were asked for.
    const bool isDense = std::is_same_v<Detection, Keypoint> && style.width <= LayerStyle().width;
    const bool isCrowd = list.size() > (isDense ? 60 : 1000);
    const double width = lineWidthFactor<Detection> * style.width;
    PainterCanvas sheet(painter, viewTransform, visible, edges);
    painter.setPen(QPen(QColor(style.colour), isCrowd ? 0 : width, Qt::SolidLine,
                        edges == Edges::Exact ? Qt::RoundCap : Qt::SquareCap));
    std::ranges::for_each(list, OutlinePainter<PainterCanvas>{sheet, viewTransform, width});
}

/// All lie within `area`.
void paintDots(QPainter& painter, std::span<const QPoint> dots, const QRect& area, const QColor& colour)
{
    constexpr double minRoomForBold = 400;
    if (static_cast<double>(dots.size()) * minRoomForBold <= 1.0 * area.width() * area.height()) {
        for (const QPoint dot : dots)
            painter.fillRect(dot.x() - 1, dot.y() - 1, 3, 3, colour);
        return;
    }
    // Setting pixels is many times quicker than having Qt draw points.
    QImage sheet(area.size(), QImage::Format_ARGB32_Premultiplied);
    if (sheet.isNull())
        return;
    sheet.fill(Qt::transparent);
    auto* pixels = reinterpret_cast<QRgb*>(sheet.bits());
    const QRgb ink = colour.rgb();
    for (const QPoint dot : dots)
        pixels[qsizetype{dot.y() - area.top()} * area.width() + dot.x() - area.left()] = ink;
    painter.drawImage(area.topLeft(), sheet);
}

/// Keypoints come strongest first. Once their rings would cover too much of the view, the rest are dots.
void paintKeypoints(QPainter& painter, std::span<const Keypoint> keypoints, ViewTransform viewTransform,
                    const QRectF& visible, const LayerStyle& style, RenderTarget target)
{
    constexpr double maxInkShare = 0.12;
    constexpr double minInk = 48;
    double inkLeft = maxInkShare * visible.width() * visible.height();
    const QRectF shown = visible & viewTransform.area();
    if (shown.isEmpty())
        return;
    std::vector<Keypoint> rings;
    std::vector<QPoint> dots;
    dots.reserve(keypoints.size());
    for (const Keypoint& keypoint : keypoints) {
        const QPointF centre = viewTransform.toDevice(keypoint.x, keypoint.y);
        if (const double radius = inkLeft > 0 ? viewTransform.length(radiusOf(keypoint)) : 0;
            inkLeft > 0 && intersects(centre, radius, shown)) {
            rings.push_back(keypoint);
            inkLeft -= std::max(2 * std::numbers::pi * radius, minInk);
        } else if (intersects(centre, 0, shown)) {
            dots.emplace_back(qFloor(centre.x()), qFloor(centre.y()));
        }
    }
    constexpr std::size_t maxSmooth = 20'000;
    paintList(painter, rings, viewTransform, visible, style, edgesFor(keypoints.size(), maxSmooth, target));

    paintDots(painter, dots, shown.toAlignedRect().adjusted(0, 0, 1, 1), QColor(style.colour));
}

} // namespace

void paintDetections(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance, RenderTarget target)
{
    constexpr std::size_t maxSmooth = 3000;
    detections.forEachList([&]<typename Detection>(const std::vector<Detection>& list) {
        const LayerStyle& style = appearance[layerOf<Detection>];
        if (!style.isShown)
            return;
        if constexpr (std::is_same_v<Detection, Keypoint>)
            paintKeypoints(painter, list, viewTransform, visible, style, target);
        else
            paintList(painter, list, viewTransform, visible, style, edgesFor(list.size(), maxSmooth, target));
    });
}

void paintNearMisses(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance)
{
    constexpr std::size_t maxSmooth = 300;
    PainterCanvas sheet(painter, viewTransform, visible,
                        edgesFor(detections.nearMisses.size(), maxSmooth, RenderTarget::Screen));
    painter.setOpacity(0.55);
    const auto paint = [&]<typename Detection>(const Detection& detection) {
        const LayerStyle& style = appearance[layerOf<Detection>];
        if (!style.isShown || !appearance[Layer::NearMisses].isShown)
            return;
        painter.setPen(QPen(QColor(style.colour), 1, Qt::DotLine));
        OutlinePainter<PainterCanvas>{sheet, viewTransform}(detection);
    };
    for (const auto& miss : detections.nearMisses)
        std::visit(paint, miss);
}

void paintHighlight(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                    const QRectF& visible)
{
    for (const LayerStyle& style : {LayerStyle{0x000000, 5}, LayerStyle{0xFFFFFF, 2.5}}) {
        Appearance bold;
        bold.layers.fill(style);
        paintDetections(painter, detections, viewTransform, visible, bold, RenderTarget::Screen);
    }
}

Appearance forPrint(Appearance appearance, Shape shape)
{
    constexpr double usualSide = 1350;
    for (LayerStyle& style : appearance.layers)
        style.width *= std::max(1.0, std::max(shape.width, shape.height) / usualSide);
    return appearance;
}

QImage paintPlain(const FrameResult& result, const Appearance& appearance)
{
    return render(result.image,
                  DisplayMapping::of(IntensityStats::of(result.image, result.frame.image.type()), appearance));
}

QImage paintAnnotated(const FrameResult& result, const Appearance& appearance)
{
    const Shape shape = result.image.shape();
    QImage canvas = paintPlain(result, appearance);
    QPainter painter(&canvas);
    paintDetections(painter, result.detections, {.shape = shape, .mapping = result.mapping}, canvas.rect(),
                    forPrint(appearance, shape), RenderTarget::File);
    paintOverlays(painter, overlaysOf(result, PaintContext::forPrint(result), forPrint(appearance, shape)),
                  canvas.rect());
    painter.end();
    return canvas;
}

Image annotate(const FrameResult& result, const Appearance& appearance)
{
    const QImage canvas = paintAnnotated(result, appearance);
    Image annotated({canvas.width(), canvas.height(), 3}, SampleType::UInt8);
    auto next = annotated.samples<std::uint8_t>().begin();
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(canvas.constBits()), annotated.shape().pixels())) {
        for (const int level : {qRed(pixel), qGreen(pixel), qBlue(pixel)})
            *next++ = static_cast<std::uint8_t>(level);
    }
    return annotated;
}

} // namespace ocellus
