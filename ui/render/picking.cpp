#include "ui/render/picking.h"

#include "ui/render/outline.h"

namespace ocellus::render {
namespace {

/// A Canvas that records the distance from `position` to the nearest shape drawn on it.
struct DistanceCanvas {
    QPointF position;
    double distance = INFINITY;

    void ring(QPointF centre, double radius) { update(std::abs(QLineF(centre, position).length() - radius)); }

    void ellipse(QPointF centre, QSizeF semiAxes, double degrees)
    {
        // To first order: the implicit function divided by its gradient.
        const QPointF offset = QTransform().rotate(-degrees).map(position - centre);
        const QPointF unit(offset.x() / semiAxes.width(), offset.y() / semiAxes.height());
        const double norm = std::hypot(unit.x(), unit.y());
        if (norm > 0)
            update(std::abs(norm - 1) * norm / std::hypot(unit.x() / semiAxes.width(), unit.y() / semiAxes.height()));
    }

    void line(const QLineF& line)
    {
        const QPointF along(line.dx(), line.dy());
        const double t =
            QPointF::dotProduct(position - line.p1(), along) / std::max(QPointF::dotProduct(along, along), 1e-9);
        update(QLineF(line.pointAt(std::clamp(t, 0.0, 1.0)), position).length());
    }

    void path(const QPainterPath& /*outline*/) {} // Particles are hit by their pixels.

    void update(double another) { distance = std::min(distance, another); }
};

constexpr double hitDistance = 5;

/// Lower is nearer. Infinity means no hit.
template <typename Detection>
double rankOf(const Detection& detection, QPointF position, const ViewTransform& viewTransform)
{
    DistanceCanvas canvas{position};
    OutlinePainter<DistanceCanvas>{canvas, viewTransform}(detection);
    if (canvas.distance <= hitDistance)
        return canvas.distance;
    if constexpr (std::is_same_v<Detection, Ellipse>) {
        if (detection.contains(viewTransform.toFrame(position)))
            return 2 * hitDistance + detection.a;
    }
    return INFINITY;
}

/// Dense keypoints overlap and most of their rings are not drawn, so only the centres are tested.
double rankOf(const Keypoint& keypoint, QPointF position, const ViewTransform& viewTransform)
{
    const QPointF off = viewTransform.toDevice(keypoint.x, keypoint.y) - position;
    return std::max(std::abs(off.x()), std::abs(off.y())) <= hitDistance ? std::hypot(off.x(), off.y()) : INFINITY;
}

/// Spots and circles inside it come first.
double rankOf(const Particle& particle, QPointF position, const ViewTransform& viewTransform)
{
    const int slice = particle.mask.gridSize().depth > 1 ? viewTransform.slice : 0;
    return particle.mask.contains(viewTransform.toFrame(position), slice) ? double{maxSide} : INFINITY;
}

} // namespace

std::optional<DetectionIndex> detectionAt(QPointF position, const Detections& detections,
                                          const ViewTransform& viewTransform, const Appearance& appearance)
{
    std::optional<DetectionIndex> best;
    double bestRank = INFINITY;
    for (const Table& table : detections.tables) {
        const auto test = [&](const auto& list) {
            for (int i = 0; i < std::ssize(list); ++i) {
                if (const double rank = rankOf(list[i], position, viewTransform);
                    rank < bestRank && viewTransform.shows(table, i)) {
                    bestRank = rank;
                    best = {&table.schema(), i};
                }
            }
        };
        if (!appearance.styleOf(table.schema()).isShown)
            continue;
        if (table.schema().isRound())
            test(table.ellipses(viewTransform.pixelAspect));
        else
            std::visit(test, table.shapes());
    }
    return best;
}

} // namespace ocellus::render
