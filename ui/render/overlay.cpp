#include "ui/render/overlay.h"

#include "engine/analysis/quantities.h"
#include "engine/data/mosaic.h"
#include "engine/data/units.h"
#include "ui/render/mask_painter.h"
#include "ui/render/outline.h"
#include "ui/render/text_style.h"

#include <QPainter>
#include <fmt/core.h>

namespace ocellus::render {
namespace {

constexpr QColor backdropColour(0, 0, 0, 150);

/// Estimates the text's size without a font, erring on the large side.
QSizeF estimateTextSize(const QString& text, double size)
{
    return {size * (0.62 * static_cast<double>(text.size()) + 0.5), 1.35 * size};
}

StyledPath backdrop(const QRectF& box, double size)
{
    StyledPath shape{.fill = backdropColour};
    shape.path.addRoundedRect(box, size / 4, size / 4);
    return shape;
}

StyledPath dimmingOutside(std::span<const Region> regions, const ViewTransform& viewTransform)
{
    QPainterPath all;
    QPainterPath included;
    all.addRect(viewTransform.area());
    if (std::ranges::all_of(regions, &Region::isExcluded))
        included = all;
    for (const bool isExcluded : {false, true}) {
        for (const Region& region : regions) {
            if (region.isExcluded == isExcluded)
                included = isExcluded ? included - outlineOf(region, viewTransform)
                                      : included + outlineOf(region, viewTransform);
        }
    }
    return {all - included, QColor(0, 0, 0, 110)};
}

Overlay regionsOf(std::span<const Region> regions, const PaintContext& paintContext)
{
    Overlay overlay{"regions"};
    if (paintContext.dimsOutsideRegions && !regions.empty())
        overlay.paths.push_back(dimmingOutside(regions, paintContext.viewTransform));

    // The dark line under the white one keeps an outline visible on a bright image.
    const double width = paintContext.textSize / 12;
    for (const Region& region : regions)
        overlay.paths.push_back({outlineOf(region, paintContext.viewTransform), {}, backdropColour, 2.2 * width});
    for (const Region& region : regions)
        overlay.paths.push_back(
            {outlineOf(region, paintContext.viewTransform), {}, Qt::white, width, region.isExcluded});
    const bool isNumbered =
        paintContext.dimsOutsideRegions && std::ranges::count(regions, false, &Region::isExcluded) > 1;
    for (int number = 1; const Region& region : regions.first(isNumbered ? regions.size() : 0))
        addTextLabel(overlay, QString::number(number++),
                     outlineOf(region, paintContext.viewTransform).pointAtPercent(0), Qt::AlignCenter,
                     paintContext.textSize);
    return overlay;
}

Overlay countingLinesOf(const Measurements& measurements, const PaintContext& paintContext)
{
    Overlay overlay{"counting-lines"};
    const double width = paintContext.textSize / 8;
    for (int number = 1; const Segment& line : measurements.countingLines) {
        const QPointF start = paintContext.viewTransform.toDevice(line.x1, line.y1);
        QPainterPath path(start);
        path.lineTo(paintContext.viewTransform.toDevice(line.x2, line.y2));
        overlay.paths.insert(overlay.paths.end(),
                             {{path, {}, backdropColour, 2.2 * width}, {path, {}, Qt::white, width}});
        if (measurements.isTracked && measurements.countingLines.size() > 1)
            addTextLabel(overlay, QString::number(number++), start, Qt::AlignCenter, paintContext.textSize);
    }
    return overlay;
}

Overlay tracksOf(const FrameResult& result, const PaintContext& paintContext, const LayerStyle& style)
{
    constexpr std::size_t maxTrails = 3000;
    const ViewTransform& viewTransform = paintContext.viewTransform;
    Overlay overlay{"tracks"};
    for (const std::vector<Point>& trail : result.measurements.trails) {
        QPolygonF line;
        for (const Point point : trail)
            line << viewTransform.toDevice(point.x, point.y);
        if (overlay.paths.size() < maxTrails &&
            line.boundingRect().adjusted(-1, -1, 1, 1).intersects(paintContext.visible))
            overlay.paths.emplace_back(QPainterPath(), QColor(), QColor(style.colour), style.width)
                .path.addPolygon(line);
    }

    // A track number must not hide its object, so it shrinks to fit, and is omitted once it would be unreadable.
    const Table* table = result.detections.sized();
    if (!table || !table->find(Role::Track))
        return overlay;
    const std::vector<Point> centres = table->centres();
    const std::vector<double> diameters = analysis::sizesOf(*table, {});
    for (std::size_t row = 0; row < table->size(); ++row) {
        const auto track = static_cast<int>(table->number(Role::Track, row).value_or(0));
        const QPointF centre = viewTransform.toDevice(centres[row].x, centres[row].y);
        const QString number = QString::number(track);
        const double radius = viewTransform.length(diameters[row] / 2);
        const double size = std::min(0.8 * paintContext.textSize, 1.8 * radius / estimateTextSize(number, 1).width());
        constexpr double minSize = 6.5;
        if (track > 0 && size >= std::min(minSize, 0.4 * paintContext.textSize) &&
            paintContext.visible.contains(centre))
            addTextLabel(overlay, number, centre, Qt::AlignCenter, size);
    }
    return overlay;
}

/// A link runs between the centres of its tiles, in blue for a good match and otherwise in orange. It is dashed if it
/// was dropped.
Overlay tilesOf(const Mosaic& mosaic, const PaintContext& paintContext, const LayerStyle& style)
{
    const MosaicLayout& layout = mosaic.layout;
    const auto outlineOfTile = [&](int tile) {
        const auto [x, y] = *layout.tiles[tile].corner;
        const auto at = [&](double column, double row) {
            return paintContext.viewTransform.toDevice(static_cast<float>(column / mosaic.reduction - 0.5),
                                                       static_cast<float>(row / mosaic.reduction - 0.5));
        };
        return QRectF(at(x, y), at(x + layout.tileSize.width, y + layout.tileSize.height));
    };
    Overlay overlay{tileLayer.name};
    const auto stroke = [&](const QPainterPath& path, const QColor& colour, double width, bool isDashed) {
        overlay.paths.insert(overlay.paths.end(),
                             {{path, {}, backdropColour, 2 * width}, {path, {}, colour, width, isDashed}});
    };
    for (int tile = 0; tile < std::ssize(layout.tiles); ++tile) {
        QPainterPath path;
        if (layout.tiles[tile].corner)
            path.addRect(outlineOfTile(tile));
        stroke(path, QColor(style.colour), style.width * 2 / 3, false);
    }
    for (const auto& [first, second, correlation, isUsed] : layout.links) {
        if (!layout.tiles[first].corner || !layout.tiles[second].corner)
            continue;
        const QLineF line(outlineOfTile(first).center(), outlineOfTile(second).center());
        QPainterPath path(line.pointAt(0.3));
        path.lineTo(line.pointAt(0.7));
        constexpr double minGood = 0.6;
        stroke(path, QColor(isUsed && correlation >= minGood ? 0x56B4E9 : 0xE69F00), 1.5 * style.width, !isUsed);
        // Diagonal links cross, so their numbers would hide each other.
        if (line.length() > 8 * paintContext.textSize &&
            std::min(std::abs(line.dx()), std::abs(line.dy())) < line.length() / 3)
            addTextLabel(overlay, QString::number(correlation, 'f', 2), line.center(), Qt::AlignCenter,
                         0.9 * paintContext.textSize);
    }
    return overlay;
}

void addManualOutlines(Overlay& overlay, const Table& table, const ViewTransform& viewTransform,
                       const LayerStyle& style)
{
    const std::vector<Ellipse> outlines =
        table.schema().isRound() ? table.ellipses(viewTransform.pixelAspect) : std::vector<Ellipse>();
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (table.number(Role::Manual, row) != 1)
            continue;
        const QPainterPath path =
            outlines.empty() ? pathOf(table.masks()[row], viewTransform) : pathOf(outlines[row], viewTransform);
        overlay.paths.push_back({path, {}, Qt::black, 1.5 * style.width});
        overlay.paths.push_back({path, {}, Qt::white, 1.5 * style.width, true});
    }
}

Overlay scaleBarOf(const UnitScale& scale, const PaintContext& paintContext, const QRectF& area)
{
    constexpr double maxWidthFraction = 0.25;
    const double size = paintContext.textSize;
    const double perUnit = paintContext.viewTransform.length(1 / scale.x);
    const double length = niceStep(maxWidthFraction * area.width() / perUnit);
    const QString text =
        QString::fromStdString(formatSignificant(length, length, 1) + " " + scale.symbol(Dimension::Length));

    QRectF box(0, 0, std::max(length * perUnit + size, estimateTextSize(text, size).width()), 2.3 * size);
    box.moveBottomLeft(area.bottomLeft());
    StyledPath bar{.fill = Qt::white};
    // Start on a whole pixel, so that the bar is crisp and can be measured.
    const QPoint start = QPointF(box.center().x() - length * perUnit / 2, box.bottom() - 0.75 * size).toPoint();
    bar.path.addRect({start, QSizeF(length * perUnit, std::round(0.3 * size))});
    return {"scale-bar", {backdrop(box, size), bar}, {{box.adjusted(0, 0, 0, -0.75 * size), text, size}}};
}

/// Uses enough decimals to tell consecutive frames apart.
std::string timeStampText(const Frame& frame)
{
    if (!frame.rate)
        return fmt::format("Frame {}", frame.index);
    constexpr double maxInSeconds = 200;
    const double factor = *frame.rate > maxInSeconds ? 1000 : 1;
    return formatSignificant(factor * frame.time, factor / *frame.rate, 1) + (factor > 1 ? " ms" : " s");
}

} // namespace

PaintContext PaintContext::forPrint(const FrameResult& result)
{
    constexpr double linesAcross = 48;
    constexpr double minSize = 10;
    const Shape shape = result.image.shape();
    const ViewTransform viewTransform = ViewTransform::of(result);
    return {viewTransform, viewTransform.area(),
            std::max(std::min(shape.width, 4 * shape.height) / linesAcross, minSize)};
}

QPainterPath outlineOf(const Region& region, const ViewTransform& viewTransform)
{
    QPolygonF corners;
    for (const Point point : region.points)
        corners << viewTransform.toDevice(point.x, point.y);
    QPainterPath path;
    if (region.kind == Region::Kind::Rectangle)
        path.addRect(corners.boundingRect());
    else if (region.kind == Region::Kind::Ellipse)
        path.addEllipse(corners.boundingRect());
    else
        path.addPolygon(corners);
    path.closeSubpath();
    return path;
}

void addTextLabel(Overlay& overlay, const QString& text, QPointF anchor, Qt::Alignment side, double size)
{
    QRectF box({}, estimateTextSize(text, size));
    box.moveCenter(anchor);
    if (side & Qt::AlignLeft)
        box.moveLeft(anchor.x());
    if (side & Qt::AlignTop)
        box.moveTop(anchor.y());
    overlay.paths.push_back(backdrop(box, size));
    overlay.captions.push_back({box, text, size});
}

std::vector<Overlay> overlaysOf(const FrameResult& result, const PaintContext& paintContext,
                                const Appearance& appearance)
{
    std::vector<Overlay> overlays{regionsOf(result.measurements.regions, paintContext),
                                  countingLinesOf(result.measurements, paintContext)};
    Overlay& manual = overlays.emplace_back("manual");
    for (const Table& table : result.detections.tables) {
        if (const LayerStyle style = appearance.styleOf(table.schema());
            (table.schema().isRound() || !table.masks().empty()) && style.isShown)
            addManualOutlines(manual, table, paintContext.viewTransform, style);
    }
    if (const LayerStyle style = appearance.styleOf(trackLayer); style.isShown)
        overlays.push_back(tracksOf(result, paintContext, style));

    if (const LayerStyle style = appearance.styleOf(tileLayer); style.isShown && result.frame.mosaic)
        overlays.push_back(tilesOf(*result.frame.mosaic, paintContext, style));

    const double margin = 0.7 * paintContext.textSize;
    const QRectF area =
        (paintContext.viewTransform.area() & paintContext.visible).adjusted(margin, margin, -margin, -margin);
    if (const UnitScale scale = UnitScale::of(result); appearance.hasScaleBar && scale.isCalibrated() && area.isValid())
        overlays.push_back(scaleBarOf(scale, paintContext, area));
    if (appearance.hasTimeStamp)
        addTextLabel(overlays.emplace_back("time-stamp"), QString::fromStdString(timeStampText(result.frame)),
                     area.topLeft(), Qt::AlignLeft | Qt::AlignTop, paintContext.textSize);
    std::erase_if(overlays, [](const Overlay& overlay) { return overlay.paths.empty(); });
    return overlays;
}

Overlay labelsOf(const Table& table, const ViewTransform& viewTransform, const Appearance& appearance)
{
    Overlay overlay{labelLayer.name};
    const bool isShown = appearance.styleOf(labelLayer).isShown && appearance.styleOf(table.schema()).isShown;
    for (std::size_t row = 0; isShown && row < table.masks().size(); ++row)
        overlay.paths.push_back({pathOf(table.masks()[row], viewTransform), labelColourOf(table, row)});
    return overlay;
}

void paintOverlays(QPainter& painter, std::span<const Overlay> overlays, const QRectF& clip)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(clip, Qt::IntersectClip);
    for (const Overlay& overlay : overlays) {
        for (const StyledPath& shape : overlay.paths) {
            if (shape.fill.isValid())
                painter.fillPath(shape.path, shape.fill);
            if (shape.stroke.isValid())
                painter.strokePath(shape.path,
                                   QPen(shape.stroke, shape.width, shape.isDashed ? Qt::DashLine : Qt::SolidLine,
                                        Qt::FlatCap, Qt::RoundJoin));
        }
        painter.setPen(Qt::white);
        for (const Caption& caption : overlay.captions)
            TextStyle{caption.size, QFont::Medium}.paint(painter, caption.box, Qt::AlignCenter, caption.text);
    }
    painter.restore();
}

} // namespace ocellus::render
