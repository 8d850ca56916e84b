#include "engine/annotate/picking.h"

#include "engine/annotate/outline.h"

namespace ocellus {
namespace {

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

constexpr double reach = 5;

/// Lower is nearer, and infinity is out of reach.
template <typename Finding>
double rankOf(const Finding& finding, QPointF place, const Placement& placement)
{
    NearnessSheet sheet{place};
    Outliner<NearnessSheet>{sheet, placement}(finding);
    if (sheet.distance <= reach)
        return sheet.distance;
    if constexpr (std::is_same_v<Finding, Circle>) {
        if (QLineF(placement.place(finding.x, finding.y), place).length() < placement.length(finding.radius))
            return 2 * reach + finding.radius;
    }
    return INFINITY;
}

/// In a crowd, rings cross everywhere and most are not drawn, so only the centres count.
double rankOf(const Keypoint& keypoint, QPointF place, const Placement& placement)
{
    const QPointF off = placement.place(keypoint.x, keypoint.y) - place;
    return std::max(std::abs(off.x()), std::abs(off.y())) <= reach ? std::hypot(off.x(), off.y()) : INFINITY;
}

} // namespace

std::optional<FindingIndex> findingAt(QPointF place, const Findings& findings, const Placement& placement,
                                      const Appearance& appearance)
{
    std::optional<FindingIndex> best;
    double bestRank = INFINITY;
    findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        for (int i = 0; i < std::ssize(list) && appearance[layerOf<Finding>].isShown; ++i) {
            if (const double rank = rankOf(list[i], place, placement); rank < bestRank) {
                bestRank = rank;
                best = {layerOf<Finding>, i};
            }
        }
    });
    return best;
}

} // namespace ocellus
