#include "ui/render/annotate.h"

#include "engine/data/opencv_view.h"
#include "ui/render/display.h"
#include "ui/render/mask_painter.h"
#include "ui/render/outline.h"
#include "ui/render/overlay.h"
#include "ui/render/ring_painter.h"

#include <opencv2/imgproc.hpp>

#include <QPaintEngine>
#include <QPainter>

#include <numbers>

namespace ocellus::render {
namespace {

bool intersects(QPointF centre, double extent, const QRectF& area)
{
    return centre.x() + extent >= area.left() && centre.x() - extent <= area.right() &&
           centre.y() + extent >= area.top() && centre.y() - extent <= area.bottom();
}

/// From best quality to fastest.
enum class StrokeQuality { Exact, Hairlines, Aliased };

StrokeQuality qualityFor(std::size_t detections, std::size_t maxSmooth, RenderTarget target)
{
    constexpr std::size_t few = 60;
    if (detections > maxSmooth)
        return StrokeQuality::Aliased;
    return target == RenderTarget::Screen && detections > few ? StrokeQuality::Hairlines : StrokeQuality::Exact;
}

/// The image that the painter draws on, if writing to its pixels would give the same result. Otherwise null.
QImage* plainImageOf(const QPainter& painter)
{
    auto* image = dynamic_cast<QImage*>(painter.device());
    const bool isPlain = painter.deviceTransform().isIdentity() && !painter.hasClipping() && painter.opacity() == 1;
    return image && image->format() == QImage::Format_RGB32 && isPlain ? image : nullptr;
}

/// A Canvas that draws with the painter's pen, clipped to the image.
class PainterCanvas {
public:
    PainterCanvas(QPainter& painter, const ViewTransform& viewTransform, const QRectF& visible, StrokeQuality quality)
        : painter_(painter), visible_(visible), quality_(quality), pixelRatio_(painter.deviceTransform().m11()),
          clip_(viewTransform.area().toAlignedRect()), image_(plainImageOf(painter))
    {
        painter.save();
        painter.setClipRect(viewTransform.area(), Qt::IntersectClip);
        painter.setBrush(Qt::NoBrush);
        painter.setRenderHint(QPainter::Antialiasing, quality != StrokeQuality::Aliased);
    }

    ~PainterCanvas() { painter_.restore(); }
    PainterCanvas(const PainterCanvas&) = delete;
    PainterCanvas& operator=(const PainterCanvas&) = delete;

    void ring(QPointF centre, double radius)
    {
        if (!intersects(centre, radius, visible_))
            return;
        // Qt draws much faster at integer coordinates, which are only good enough without antialiasing.
        if (quality_ == StrokeQuality::Aliased)
            painter_.drawEllipse(centre.toPoint(), qRound(radius), qRound(radius));
        else if (const double width = painter_.pen().widthF() * pixelRatio_;
                 image_ && painter_.pen().style() == Qt::SolidLine)
            paintRing(*image_, clip_, centre, radius, width > 0 ? width : 1, painter_.pen().color().rgba());
        else if (quality_ == StrokeQuality::Hairlines && width > 1 && width <= maxHairlineRingWidth)
            hairlineRing(centre, radius, width);
        else
            painter_.drawEllipse(centre, radius, radius);
    }

    void ellipse(QPointF centre, QSizeF semiAxes, double degrees)
    {
        if (intersects(centre, semiAxes.width(), visible_))
            painter_.drawPath(ellipsePath(centre, semiAxes, degrees));
    }

    void line(const QLineF& line)
    {
        if (intersects(line.center(), std::max(std::abs(line.dx()), std::abs(line.dy())) / 2, visible_))
            painter_.drawLine(line);
    }

    void path(const QPainterPath& outline)
    {
        if (outline.controlPointRect().intersects(visible_))
            painter_.drawPath(outline);
    }

private:
    static constexpr double maxHairlineRingWidth = 4;

    /// Concentric hairlines look much like a thin stroke, and take a quarter of the time. `width` is in pixels.
    void hairlineRing(QPointF centre, double radius, double width)
    {
        constexpr double hairlineWidth = 0.9;
        const int hairlines = qCeil(width / hairlineWidth);
        const QPen pen = painter_.pen();
        painter_.setPen(QPen(pen.color(), 0));
        for (int i = 0; i < hairlines; ++i) {
            const double r = radius + (i / (hairlines - 1.0) - 0.5) * (width - hairlineWidth) / pixelRatio_;
            painter_.drawEllipse(centre, r, r);
        }
        painter_.setPen(pen);
    }

    QPainter& painter_;
    QRectF visible_;
    StrokeQuality quality_;
    double pixelRatio_;
    QRect clip_;
    QImage* image_;
};

template <typename Detection>
void paintList(QPainter& painter, const std::vector<Detection>& list, const ViewTransform& viewTransform,
               const QRectF& visible, const LayerStyle& style, StrokeQuality quality)
{
    // Long lists are drawn in hairlines, which hide less of the image and are much faster. Keypoints overlap, so their
    // threshold is lower, unless the user chose thicker lines.
    const bool isDense = std::is_same_v<Detection, Keypoint> && style.width <= LayerStyle().width;
    const bool useHairlines = list.size() > (isDense ? 60 : 1000);
    const double width = style.width;
    PainterCanvas canvas(painter, viewTransform, visible, quality);
    const auto stroke = [&](const QColor& colour, double penWidth) {
        painter.setPen(
            QPen(colour, penWidth, Qt::SolidLine, quality == StrokeQuality::Exact ? Qt::RoundCap : Qt::SquareCap));
        std::ranges::for_each(list, OutlinePainter<PainterCanvas>{canvas, viewTransform, width});
    };
    if (quality != StrokeQuality::Aliased && !(isDense && useHairlines))
        stroke(haloColour, useHairlines ? 2.5 : 2 * width);
    stroke(QColor(style.colour), useHairlines ? 0 : width);
}

/// A page has no pixels, so it gets paths, unless those would be too many.
void paintParticles(QPainter& painter, const Table& table, const ViewTransform& viewTransform, const QRectF& visible,
                    const Appearance& appearance)
{
    constexpr std::size_t maxPaths = 20'000;
    if (painter.paintEngine()->type() != QPaintEngine::Pdf || table.size() > maxPaths) {
        paintMasks(painter, table, visible, appearance, viewTransform);
        return;
    }
    paintOverlays(painter, std::array{labelsOf(table, viewTransform, appearance)}, visible);
    LayerStyle style = appearance.styleOf(table.schema());
    style.width /= 2; // Like the raster outline, which has no halo on its inside
    paintList(painter, table.shapesAs<Particle>(), viewTransform, visible, style, StrokeQuality::Exact);
}

/// All dots must lie within `area`.
void paintDots(QPainter& painter, std::span<const QPoint> dots, const QRect& area, const QColor& colour)
{
    constexpr double minAreaPerBoldDot = 400;
    if (static_cast<double>(dots.size()) * minAreaPerBoldDot <= 1.0 * area.width() * area.height()) {
        for (const QPoint dot : dots)
            painter.fillRect(dot.x() - 1, dot.y() - 1, 3, 3, colour);
        return;
    }
    // Setting pixels is many times quicker than having Qt draw points.
    QImage canvas(area.size(), QImage::Format_ARGB32_Premultiplied);
    if (canvas.isNull())
        return;
    canvas.fill(Qt::transparent);
    auto* pixels = reinterpret_cast<QRgb*>(canvas.bits());
    const QRgb ink = colour.rgb();
    for (const QPoint dot : dots)
        pixels[qsizetype{dot.y() - area.top()} * area.width() + dot.x() - area.left()] = ink;
    painter.drawImage(area.topLeft(), canvas);
}

/// Keypoints are sorted strongest first. Once their rings would cover too much of the view, the rest are drawn as dots.
void paintKeypoints(QPainter& painter, std::span<const Keypoint> keypoints, ViewTransform viewTransform,
                    const QRectF& visible, const LayerStyle& style, RenderTarget target)
{
    constexpr double maxCoverage = 0.12;
    constexpr double minRingArea = 48;
    double areaLeft = maxCoverage * visible.width() * visible.height();
    const QRectF shown = visible & viewTransform.area();
    if (shown.isEmpty())
        return;
    std::vector<Keypoint> rings;
    std::vector<QPoint> dots;
    dots.reserve(keypoints.size());
    for (const Keypoint& keypoint : keypoints) {
        const QPointF centre = viewTransform.toDevice(keypoint.x, keypoint.y);
        if (const double radius = areaLeft > 0 ? viewTransform.length(radiusOf(keypoint)) : 0;
            areaLeft > 0 && intersects(centre, radius, shown)) {
            rings.push_back(keypoint);
            areaLeft -= std::max(2 * std::numbers::pi * radius, minRingArea);
        } else if (intersects(centre, 0, shown)) {
            dots.emplace_back(qFloor(centre.x()), qFloor(centre.y()));
        }
    }
    constexpr std::size_t maxSmooth = 20'000;
    paintList(painter, rings, viewTransform, visible, style, qualityFor(keypoints.size(), maxSmooth, target));

    paintDots(painter, dots, shown.toAlignedRect().adjusted(0, 0, 1, 1), QColor(style.colour));
}

DisplayMapping mappingOf(const FrameResult& result, const Appearance& appearance)
{
    return DisplayMapping::of(IntensityStats::of(result.image, result.frame), appearance);
}

void paintAnnotations(QImage& canvas, const FrameResult& result, const Appearance& appearance)
{
    const Appearance printed = forPrint(appearance, result.image.shape());
    QPainter painter(&canvas);
    paintDetections(painter, result.detections, ViewTransform::of(result), canvas.rect(), printed, RenderTarget::File);
    paintOverlays(painter, overlaysOf(result, PaintContext::forPrint(result), printed), canvas.rect());
}

} // namespace

void paintDetections(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance, RenderTarget target)
{
    constexpr std::size_t maxSmooth = 3000;
    for (const Table& table : detections.tables) {
        const LayerStyle style = outlineStyleOf(table.schema(), appearance);
        const auto paint = [&]<typename Type>(const std::vector<Type>& list) {
            if constexpr (std::is_same_v<Type, Keypoint>)
                paintKeypoints(painter, list, viewTransform, visible, style, target);
            else
                paintList(painter, list, viewTransform, visible, style, qualityFor(list.size(), maxSmooth, target));
        };
        if (style.isShown && table.schema().shape == ShapeKind::Particle)
            paintParticles(painter, table, viewTransform, visible, appearance);
        else if (style.isShown)
            std::visit(paint,
                       table.schema().isVolumetric() ? viewTransform.shownRowsOf(table).shapes() : table.shapes());
    }
}

void paintNearMisses(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                     const QRectF& visible, const Appearance& appearance)
{
    constexpr std::size_t maxSmooth = 300;
    for (const Table& table : detections.nearMisses) {
        const LayerStyle style = appearance.styleOf(table.schema());
        if (!style.isShown || !appearance.styleOf(nearMissLayer).isShown)
            continue;
        PainterCanvas canvas(painter, viewTransform, visible,
                             qualityFor(table.size(), maxSmooth, RenderTarget::Screen));
        painter.setOpacity(0.55);
        painter.setPen(QPen(QColor(style.colour), 1, Qt::DotLine));
        std::visit(
            [&](const auto& list) {
                std::ranges::for_each(std::span(list).first(std::min(list.size(), Detections::maxNearMisses)),
                                      OutlinePainter<PainterCanvas>{canvas, viewTransform});
            },
            viewTransform.shownRowsOf(table).shapes());
    }
}

void paintHighlight(QPainter& painter, const Detections& detections, const ViewTransform& viewTransform,
                    const QRectF& visible)
{
    Appearance bold;
    bold.setShown(labelLayer, false);
    for (const Table& table : detections.tables)
        bold.setStyle(table.schema(), {0xFFFFFF, table.schema().shape == ShapeKind::Particle ? 3 : 2.5});
    paintDetections(painter, detections, viewTransform, visible, bold, RenderTarget::Screen);
}

Appearance forPrint(Appearance appearance, Shape shape)
{
    constexpr double referenceSide = 1350;
    appearance.widthFactor *= std::max(1.0, std::max(shape.width, shape.height) / referenceSide);
    return appearance;
}

QImage paintPlain(const FrameResult& result, const Appearance& appearance)
{
    return render(result.image, mappingOf(result, appearance));
}

QImage paintAnnotated(const FrameResult& result, const Appearance& appearance)
{
    QImage canvas = paintPlain(result, appearance);
    paintAnnotations(canvas, result, appearance);
    return canvas;
}

Image annotate(const FrameResult& result, const Appearance& appearance, const Allocator& allocate)
{
    const auto [width, height] = result.image.shape().size();
    Image bgra({width, height, 4}, SampleType::UInt8, allocate);
    QImage canvas(bgra.samples<uchar>().data(), width, height, QImage::Format_RGB32);
    if (canvas.isNull())
        throw std::bad_alloc();
    // A batch draws a frame on each core, so OpenCV's threads would only add their spinning.
    render(result.image, mappingOf(result, appearance), Box::of({width, height}), canvas);
    paintAnnotations(canvas, result, appearance);
    Image annotated({width, height, 3}, SampleType::UInt8, allocate);
    static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN);
    for (int y = 0; y < height; ++y)
        cv::cvtColor(asMat(bgra).row(y), asMat(annotated).row(y), cv::COLOR_BGRA2RGB);
    return annotated;
}

} // namespace ocellus::render
