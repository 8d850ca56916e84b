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

} // namespace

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
                    std::abs(centre.x() - place.x()) <= reach && std::abs(centre.y() - place.y()) <= reach)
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

} // namespace ocellus
