#include "engine/annotate/annotate.h"

#include "engine/annotate/display.h"
#include "engine/annotate/outline.h"

#include <QPainter>

namespace ocellus {
namespace {

bool touches(QPointF centre, double reach, const QRectF& area)
{
    return centre.x() + reach >= area.left() && centre.x() - reach <= area.right() &&
           centre.y() + reach >= area.top() && centre.y() - reach <= area.bottom();
}

/// Draws with the painter's pen, within the picture.
class PainterSheet {
public:
    PainterSheet(QPainter& painter, const Placement& placement, const QRectF& visible)
        : painter_(painter), visible_(visible)
    {
        painter.save();
        painter.setClipRect(placement.area(), Qt::IntersectClip);
        painter.setBrush(Qt::NoBrush);
    }

    ~PainterSheet() { painter_.restore(); }
    PainterSheet(const PainterSheet&) = delete;
    PainterSheet& operator=(const PainterSheet&) = delete;

    void ring(QPointF centre, double radius)
    {
        if (!touches(centre, radius, visible_))
            return;
        // Qt has a far quicker way with whole numbers, which only the unsmoothed can use.
        if (painter_.testRenderHint(QPainter::Antialiasing))
            painter_.drawEllipse(centre, radius, radius);
        else
            painter_.drawEllipse(centre.toPoint(), qRound(radius), qRound(radius));
    }

    void line(const QLineF& line)
    {
        if (touches(line.center(), std::max(std::abs(line.dx()), std::abs(line.dy())) / 2, visible_))
            painter_.drawLine(line);
    }

private:
    QPainter& painter_;
    QRectF visible_;
};

/// Measures how near to a place whatever is drawn on it comes.
struct NearnessSheet {
    QPointF place;
    double distance = INFINITY;

    void ring(QPointF centre, double radius) { note(std::abs(QLineF(centre, place).length() - radius)); }

    void line(const QLineF& line)
    {
        const QPointF along(line.dx(), line.dy());
        const double share =
            QPointF::dotProduct(place - line.p1(), along) / std::max(QPointF::dotProduct(along, along), 1e-9);
        note(QLineF(line.pointAt(std::clamp(share, 0.0, 1.0)), place).length());
    }

    void note(double another) { distance = std::min(distance, another); }
};

/// Keypoints come strongest first. Those past what the view has room for are dots, so that the picture still shows.
std::vector<Keypoint> thinOut(std::span<const Keypoint> keypoints, const Placement& placement, const QRectF& visible,
                              std::vector<QPoint>& dots)
{
    constexpr double areaPerRing = 400;
    const auto mostRings = static_cast<std::size_t>(visible.width() * visible.height() / areaPerRing);
    std::vector<Keypoint> rings;
    for (const Keypoint& keypoint : keypoints) {
        const QPointF centre = placement.place(keypoint.x, keypoint.y);
        if (rings.size() < mostRings && touches(centre, placement.length(radiusOf(keypoint)), visible))
            rings.push_back(keypoint);
        else if (touches(centre, 0, visible))
            dots.push_back(centre.toPoint());
    }
    return rings;
}

} // namespace

void paintFindings(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible,
                   const Appearance& appearance)
{
    PainterSheet sheet(painter, placement, visible);
    const auto paint = [&]<typename Finding>(const std::vector<Finding>& list, const LayerStyle& style) {
        // A crowd is drawn in plain hairlines, which hide less of the picture and are many times quicker.
        constexpr std::size_t mostSmooth = 1000;
        const bool smooth = list.size() <= mostSmooth;
        const double width = weightOf<Finding> * style.width;
        painter.setRenderHint(QPainter::Antialiasing, smooth);
        painter.setPen(QPen(QColor(style.colour), smooth ? width : 0, Qt::SolidLine, Qt::RoundCap));
        std::ranges::for_each(list, Outliner<PainterSheet>{sheet, placement, width});
    };
    findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        const LayerStyle& style = appearance[layerOf<Finding>];
        if (!style.isShown)
            return;
        if constexpr (std::is_same_v<Finding, Keypoint>) {
            std::vector<QPoint> dots;
            paint(thinOut(list, placement, visible, dots), style);
            painter.setRenderHint(QPainter::Antialiasing, false);
            painter.setPen(QPen(QColor(style.colour), 0));
            painter.drawPoints(dots.data(), static_cast<int>(dots.size()));
        } else {
            paint(list, style);
        }
    });
}

void paintNearMisses(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible,
                     const Appearance& appearance)
{
    PainterSheet sheet(painter, placement, visible);
    constexpr std::size_t mostSmooth = 300;
    painter.setRenderHint(QPainter::Antialiasing, findings.nearMisses.size() <= mostSmooth);
    painter.setOpacity(0.55);
    const auto paint = [&]<typename Finding>(const Finding& finding) {
        const LayerStyle& style = appearance[layerOf<Finding>];
        if (!style.isShown || !appearance[Layer::NearMisses].isShown)
            return;
        painter.setPen(QPen(QColor(style.colour), 1, Qt::DotLine));
        Outliner<PainterSheet>{sheet, placement}(finding);
    };
    for (const auto& miss : findings.nearMisses)
        std::visit(paint, miss);
}

void paintHighlight(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible)
{
    for (const LayerStyle& style : {LayerStyle{0x000000, 5}, LayerStyle{0xFFFFFF, 2.5}}) {
        Appearance bold;
        bold.layers.fill(style);
        paintFindings(painter, findings, placement, visible, bold);
    }
}

std::optional<FindingIndex> findingAt(QPointF place, const Findings& findings, const Placement& placement,
                                      const Appearance& appearance)
{
    constexpr double reach = 5;
    std::optional<FindingIndex> best;
    double bestRank = INFINITY;
    findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        for (int i = 0; i < std::ssize(list) && appearance[layerOf<Finding>].isShown; ++i) {
            const Finding& finding = list[i];
            double rank = INFINITY;
            if constexpr (std::is_same_v<Finding, Keypoint>) {
                // In a crowd, rings cross everywhere and most are not drawn, so only the centres count.
                if (const QPointF centre = placement.place(finding.x, finding.y);
                    touches(centre, reach, {place, place}))
                    rank = QLineF(centre, place).length();
            } else {
                NearnessSheet sheet{place};
                Outliner<NearnessSheet>{sheet, placement}(finding);
                rank = sheet.distance <= reach ? sheet.distance : rank;
            }
            if constexpr (std::is_same_v<Finding, Circle>) {
                if (QLineF(placement.place(finding.x, finding.y), place).length() < placement.length(finding.radius))
                    rank = std::min(rank, 2 * reach + finding.radius);
            }
            if (rank < bestRank) {
                bestRank = rank;
                best = {layerOf<Finding>, i};
            }
        }
    });
    return best;
}

Appearance forPrint(Appearance appearance, Shape shape)
{
    constexpr double usualSide = 1350;
    for (LayerStyle& style : appearance.layers)
        style.width *= std::max(1.0, std::max(shape.width, shape.height) / usualSide);
    return appearance;
}

QImage paintAnnotated(const FrameResult& result, const Appearance& appearance)
{
    const Shape shape = result.picture.shape();
    QImage canvas =
        render(result.picture, Shading::of(Tones::of(result.picture, result.frame.image.type()), appearance));
    QPainter painter(&canvas);
    paintFindings(painter, result.findings, {.shape = shape, .mapping = result.mapping}, canvas.rect(),
                  forPrint(appearance, shape));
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
