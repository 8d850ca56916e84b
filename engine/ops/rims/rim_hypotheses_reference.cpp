#include "engine/ops/rims/rims_reference.h"
#include "kernels/rims/rim_constants.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::ops::reference {
namespace {

using rim_kernels::Centre;
using rim_kernels::Hypothesis;

bool isClearOfBorder(const PyramidLevel& level, cv::Point centre, int margin)
{
    return cv::Rect(margin, margin, level.size.width - 2 * margin, level.size.height - 2 * margin).contains(centre);
}

double rimPointsAt(const PyramidLevel& level, cv::Point centre, int radius, int margin)
{
    return (isClearOfBorder(level, centre, margin) ? 1 : minVisibleFraction) * rimPointsPerRadius * radius;
}

/// Each edge pixel's normal, and zero elsewhere.
cv::Mat2d edgeNormalsOf(const RimLevel& level)
{
    constexpr double normalScale = 127; // The kernels keep a normal in two bytes.
    cv::Mat2d normals(level.planes.front().size(), cv::Vec2d());
    for (const EdgePoint& edge : edgePointsOf(gradientsOf(level.planes), level.minGradient))
        normals(edge.pixel) = cv::Point2d(cv::Point(edge.normal * normalScale)) / normalScale;
    return normals;
}

cv::Point2d edgeNormalAt(const cv::Mat2d& normals, cv::Point pixel)
{
    return cv::Rect({}, normals.size()).contains(pixel) ? cv::Point2d(normals(pixel)) : cv::Point2d();
}

std::vector<cv::Point> findCentres(const cv::Mat2d& normals, const PyramidLevel& level, int octave,
                                   const RimModel& model)
{
    // With a margin, so that votes for a centre outside the image make no peak on its border.
    const cv::Point margin(PeakRadius + 1, PeakRadius + 1);
    const int nearest = level.minRadius.at(octave);
    const int farthest = level.maxRadius.at(octave);
    cv::Mat1f votes(normals.rows + 2 * margin.y, normals.cols + 2 * margin.x, 0.0F);
    for (auto edge = normals.begin(); edge != normals.end(); ++edge) {
        for (int radius = -farthest; *edge != cv::Vec2d() && radius <= farthest; ++radius) {
            const cv::Point cell = cv::Point2d(edge.pos() + margin) + radius * cv::Point2d(*edge);
            if (std::abs(radius) >= nearest && cv::Rect({}, votes.size()).contains(cell))
                ++votes(cell);
        }
    }
    cv::boxFilter(votes, votes, -1, {3, 3}, {-1, -1}, false, cv::BORDER_CONSTANT);
    cv::Mat1f highest;
    cv::dilate(votes, highest, cv::Mat1b(2 * PeakRadius + 1, 2 * PeakRadius + 1, 1));
    std::vector<cv::Point> centres;
    cv::findNonZero(cv::Mat((votes == highest) & (votes > 0))(cv::Rect(margin, normals.size())), centres);
    std::erase_if(centres, [&](cv::Point centre) {
        return votes(centre + margin) <= model.minVotes.at(octave) * votesPerRimPoint *
                                             rimPointsAt(level, centre, nearest + RadiusMargin, farthest);
    });
    return centres;
}

void proposeCircles(const cv::Mat2d& normals, const PyramidLevel& level, const Centre& centre, const RimModel& model,
                    std::vector<Hypothesis>& hypotheses)
{
    const cv::Point middle(centre.x, centre.y);
    const int maxRing = level.maxRadius.at(centre.octave) + 1;
    const double maxSkew = centre.octave == SmallOctave ? maxSmallOctaveSkew : maxLargeOctaveSkew;
    cv::Mat1f rings(2, maxRing + 1, 0.0F); // Of the edges that darken outwards, and of those that brighten
    const int side = 2 * maxRing + 1;
    for (int i = 0; i < side * side; ++i) {
        const cv::Point offset(i % side - maxRing, i / side - maxRing);
        const cv::Point2d normal = edgeNormalAt(normals, middle + offset);
        if (normal == cv::Point2d())
            continue;
        const int ring = cvRound(cv::norm(offset));
        if (ring > 0 && ring <= maxRing && std::abs(normal.cross(offset)) <= maxSkew * cv::norm(offset))
            ++rings(normal.dot(offset) > 0 ? 1 : 0, ring);
    }
    for (const int brightens : {0, 1}) {
        for (int r = level.minRadius.at(centre.octave); r < maxRing; ++r) {
            const float* ring = &rings(brightens, r);
            const float points = ring[-1] + ring[0] + ring[1];
            const float radius = static_cast<float>(r) + (ring[1] - ring[-1]) / points;
            if (ring[0] > ring[-1] && ring[0] >= ring[1] &&
                points > model.minPoints.at(centre.octave) * rimPointsAt(level, middle, r, r))
                hypotheses.push_back(
                    {centre,
                     {static_cast<float>(centre.x), static_cast<float>(centre.y), radius, model.stretch * radius, 0},
                     brightens ? 1.0F : -1.0F});
        }
    }
}

/// The nearest edge along a ray. Its normal points outwards.
struct RayEdge {
    cv::Vec2d offset, normal;
};
using RayEdges = std::array<std::optional<RayEdge>, RayCount>;

RayEdges nearestEdges(const cv::Mat2d& normals, cv::Point from, double sign)
{
    RayEdges edges;
    for (int ray = 0; ray < RayCount; ++ray) {
        for (int halfSteps = 3; halfSteps < 2 * ConicRayLength && !edges.at(ray); ++halfSteps) {
            const cv::Point offset = 0.5 * halfSteps * rayDirection(ray);
            const cv::Point2d normal = sign * edgeNormalAt(normals, from + offset);
            if (normal.dot(rayDirection(ray)) >= minFacingCosine)
                edges.at(ray) = {cv::Point2d(offset), normal};
        }
    }
    return edges;
}

/// The points whose offset d from the centre has dᵀ form d = 1.
struct Conic {
    cv::Vec2d centre;
    cv::Matx22d form;

    /// The ellipse through five rays' edges, around `middle`.
    static std::optional<Conic> through(const RayEdges& edges, int middle)
    {
        const int stride = std::array{13, 8, 5, 8}.at(middle % 4);
        cv::Matx<double, 5, 5> terms;
        for (int i = 0; i < 5; ++i) {
            const std::optional<RayEdge>& edge = edges.at((middle + (i - 2) * stride + RayCount) % RayCount);
            if (!edge)
                return std::nullopt;
            const auto [x, y] = edge->offset.val;
            std::ranges::copy(std::array{x * x, 2 * x * y, y * y, 2 * x, 2 * y}, &terms(i, 0));
        }
        const cv::Vec<double, 5> c = terms.solve(cv::Vec<double, 5>::all(1), cv::DECOMP_LU);
        const cv::Matx22d quadratic(c[0], c[1], c[1], c[2]);
        const cv::Vec2d centre = -(quadratic.inv() * cv::Vec2d(c[3], c[4]));
        const cv::Matx22d form = quadratic * (1 / (1 + centre.dot(quadratic * centre)));
        return cv::determinant(form) > 0 && form(0, 0) > 0 ? std::optional(Conic{centre, form}) : std::nullopt;
    }

    Outline outline() const
    {
        const cv::Matx22d square = form.inv();
        const double area = std::sqrt(cv::determinant(square));
        const cv::Matx22f root = (square + area * cv::Matx22d::eye()) * (1 / std::sqrt(cv::trace(square) + 2 * area));
        return {static_cast<float>(centre[0]), static_cast<float>(centre[1]), (root(0, 0) + root(1, 1)) / 2,
                (root(0, 0) - root(1, 1)) / 2, root(0, 1)};
    }

    double supportAmong(const RayEdges& edges) const
    {
        double support = 0;
        for (const std::optional<RayEdge>& edge : edges) {
            if (!edge)
                continue;
            const cv::Vec2d gradient = form * (edge->offset - centre);
            const double distance = ((edge->offset - centre).dot(gradient) - 1) / (2 * cv::norm(gradient));
            if (gradient.dot(edge->normal) > minConicCosine * cv::norm(gradient))
                support += std::max(1 - std::pow(distance / conicTolerance, 2), 0.0);
        }
        return support;
    }
};

std::optional<Hypothesis> proposeConic(const cv::Mat2d& normals, const PyramidLevel& level, const Centre& centre,
                                       float sign, const RimModel& model)
{
    const RayEdges edges = nearestEdges(normals, {centre.x, centre.y}, sign);
    double bestSupport =
        double{RayCount} *
        (isClearOfBorder(level, {centre.x, centre.y}, LargeOctaveStart) ? minConicSupport : minCutConicSupport);
    std::optional<Outline> best;
    for (int ray = 0; ray < RayCount; ++ray) {
        const std::optional<Conic> conic = Conic::through(edges, ray);
        if (!conic)
            continue;
        const Outline outline = conic->outline();
        const bool isUsable = outline.major() <= float{ConicRayLength} && outline.minor() >= minConicAxis &&
                              outline.major() <= model.maxAspect * outline.minor() &&
                              cv::norm(conic->centre) + outline.major() <= model.maxExtent;
        if (const double support = isUsable ? conic->supportAmong(edges) : 0; support > bestSupport) {
            bestSupport = support;
            best = outline;
        }
    }
    if (!best || (centre.level > 0 && best->radius < minCoarseConicRadius))
        return std::nullopt;
    best->x += static_cast<float>(centre.x);
    best->y += static_cast<float>(centre.y);
    return Hypothesis{centre, *best, sign};
}

} // namespace

std::vector<Hypothesis> findHypotheses(const RimLevel& level, int index, const RimSearch& search,
                                       std::optional<cv::Point2d> near)
{
    const cv::Mat2d normals = edgeNormalsOf(level);
    std::vector<Centre> centres;
    for (const int octave : {SmallOctave, LargeOctave}) {
        for (const cv::Point pixel : findCentres(normals, level.plan, octave, search.model)) {
            if (!near || cv::norm(cv::Point2d(pixel) - *near) <= search.model.maxExtent)
                centres.push_back({pixel.x, pixel.y, index, octave});
        }
    }
    std::vector<Hypothesis> hypotheses;
    for (const Centre& centre : centres) {
        proposeCircles(normals, level.plan, centre, search.model, hypotheses);
        if (!search.usesConics || centre.octave != SmallOctave)
            continue;
        for (const float sign : {-1.0F, 1.0F}) {
            if (const std::optional<Hypothesis> conic = proposeConic(normals, level.plan, centre, sign, search.model))
                hypotheses.push_back(*conic);
        }
    }
    return hypotheses;
}

} // namespace ocellus::ops::reference
