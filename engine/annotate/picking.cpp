#include "engine/annotate/picking.h"

#include "engine/annotate/outline.h"

namespace ocellus {
namespace {

/// Measures how near to a place whatever is drawn on it comes.
struct DistanceCanvas {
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

constexpr double reach = 5;

/// Lower is nearer, and infinity is out of reach.
template <typename Detection>
double rankOf(const Detection& detection, QPointF place, const ViewTransform& viewTransform)
{
    DistanceCanvas sheet{place};
    OutlinePainter<DistanceCanvas>{sheet, viewTransform}(detection);
    if (sheet.distance <= reach)
        return sheet.distance;
    if constexpr (std::is_same_v<Detection, Circle>) {
        if (QLineF(viewTransform.toDevice(detection.x, detection.y), place).length() <
            viewTransform.length(detection.radius))
            return 2 * reach + detection.radius;
    }
    return INFINITY;
}

/// In a crowd, rings cross everywhere and most are not drawn, so only the centres count.
double rankOf(const Keypoint& keypoint, QPointF place, const ViewTransform& viewTransform)
{
    const QPointF off = viewTransform.toDevice(keypoint.x, keypoint.y) - place;
    return std::max(std::abs(off.x()), std::abs(off.y())) <= reach ? std::hypot(off.x(), off.y()) : INFINITY;
}

} // namespace

std::optional<DetectionIndex> detectionAt(QPointF place, const Detections& detections,
                                          const ViewTransform& viewTransform, const Appearance& appearance)
{
    std::optional<DetectionIndex> best;
    double bestRank = INFINITY;
    detections.forEachList([&]<typename Detection>(const std::vector<Detection>& list) {
        for (int i = 0; i < std::ssize(list) && appearance[layerOf<Detection>].isShown; ++i) {
            if (const double rank = rankOf(list[i], place, viewTransform); rank < bestRank) {
                bestRank = rank;
                best = {layerOf<Detection>, i};
            }
        }
    });
    return best;
}

} // namespace ocellus
