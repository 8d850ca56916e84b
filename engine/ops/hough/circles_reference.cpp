// CPU reference of the circle detector: a full accumulator per level, and a least-squares fit to lists of points. It
// quantises and breaks ties as the kernels do, so the two differ only by rounding.

#include "engine/ops/common/defects.h"
#include "engine/ops/common/statistics_reference.h"
#include "engine/ops/hough/circle_search.h"
#include "kernels/hough/circle_constants.h"
#include "kernels/hough/edge_constants.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace ocellus::ops::reference {
namespace {

struct Level {
    Planes planes;
    double noise = 0;
    double minGradient = 0;
};

struct Fit {
    cv::Point2d centre;
    double radius = 0;
    double score = 0, gradient = 0, variance = 0, significance = 0;
};

struct Rim {
    int channel;
    double sign;
    bool isRing;
};

struct Candidate {
    Circle circle;
    float priority;
};

struct RimPoint {
    cv::Point2d outwards;
    double offset; ///< From the circle that the rays were cast across
    double gradient, variance;

    /// The distance from that circle after a small change of its x, y and radius.
    double residual(const cv::Vec3d& change) const { return offset - change.dot({outwards.x, outwards.y, 1}); }
};

std::vector<Level> buildPyramid(const Image& input, std::size_t count)
{
    const Image cleaned = replaceDefects(input, Defects::PixelsAndLines);
    Planes planes = blurred(planesOf(cleaned), edgeSigma);
    const GradientStats stats = gradientStatsOf(gradientsOf(planes), cleaned);
    const std::vector taps{0.05F, 0.12F, 0.205F, 0.25F, 0.205F, 0.12F, 0.05F};
    std::vector<Level> levels;
    for (double noise = stats.noise; levels.size() < count; noise /= 2) {
        levels.push_back({planes, noise, std::max<double>(edgeToNoise * noise, rimToContrast * stats.contrast)});
        for (cv::Mat1f& plane : planes) {
            const std::pair filtered = filteredWherePresent(plane, taps);
            cv::Mat1f smooth = filtered.first;
            smooth.setTo(NAN, filtered.second < 0.5);
            cv::Mat1f half((plane.rows + 1) / 2, (plane.cols + 1) / 2);
            half.forEach([&](float& value, const int* at) { value = smooth(2 * at[0], 2 * at[1]); });
            plane = half;
        }
    }
    return levels;
}

double neededPoints(const PyramidLevel& level, cv::Point centre, int radius, int margin, double minScore)
{
    const bool whole =
        cv::Rect(margin, margin, level.size.width - 2 * margin, level.size.height - 2 * margin).contains(centre);
    return hypothesisSupportRatio * minScore * (whole ? 1 : minVisibleFraction) * rimPointsPerRadius * radius;
}

std::vector<cv::Point> findCentres(const std::vector<EdgePoint>& edges, const PyramidLevel& level, double minScore)
{
    // With a margin, so that votes for a centre outside the image make no peak on its border.
    const cv::Point margin(2, 2);
    cv::Mat1f votes(level.size.height + 2 * margin.y, level.size.width + 2 * margin.x, 0.0F);
    for (const EdgePoint& edge : edges) {
        for (int radius = -level.maxRadius; radius <= level.maxRadius; ++radius) {
            const cv::Point cell = cv::Point2d(edge.pixel + margin) + radius * edge.normal;
            if (std::abs(radius) >= level.minRadius && cv::Rect({}, votes.size()).contains(cell))
                ++votes(cell);
        }
    }
    cv::boxFilter(votes, votes, -1, {3, 3}, {-1, -1}, false, cv::BORDER_CONSTANT);
    std::vector<cv::Point> centres;
    const cv::Rect bounds(margin, cv::Size(level.size.width, level.size.height));
    cv::findNonZero(peaksOf(votes)(bounds), centres);
    std::erase_if(centres, [&](cv::Point centre) {
        return votes(centre + margin) <=
               votesPerRimPoint * neededPoints(level, centre, level.minRadius, level.maxRadius, minScore);
    });
    return centres;
}

std::vector<Fit> findHypotheses(const Level& pixels, const PyramidLevel& level, double minScore)
{
    constexpr double normalScale = 127; // The kernels keep a normal in two bytes.
    std::vector<EdgePoint> edges = edgePointsOf(gradientsOf(pixels.planes), pixels.minGradient);
    for (EdgePoint& edge : edges)
        edge.normal = cv::Point2d(cv::Point(edge.normal * normalScale)) / normalScale;
    const auto rowOf = [](const EdgePoint& edge) { return edge.pixel.y; };
    std::vector<Fit> hypotheses;
    for (const cv::Point centre : findCentres(edges, level, minScore)) {
        std::vector<double> rings(level.maxRadius + 2);
        auto edge = std::ranges::lower_bound(edges, centre.y - std::ssize(rings), {}, rowOf);
        for (; edge != edges.end() && edge->pixel.y <= centre.y + std::ssize(rings); ++edge) {
            const cv::Point2d offset = edge->pixel - centre;
            const auto ring = static_cast<std::size_t>(std::lround(cv::norm(offset)));
            if (ring < rings.size() && std::abs(offset.cross(edge->normal)) <= maxHypothesisSkew * cv::norm(offset))
                ++rings[ring];
        }
        for (int r = level.minRadius; r <= level.maxRadius; ++r) {
            const double points = rings[r - 1] + rings[r] + rings[r + 1];
            if (rings[r] > rings[r - 1] && rings[r] >= rings[r + 1] &&
                points > neededPoints(level, centre, r, r, minScore))
                hypotheses.push_back({centre, r + (rings[r + 1] - rings[r - 1]) / points});
        }
    }
    return hypotheses;
}

cv::Point2d rayDirection(int ray)
{
    static const auto directions = [] {
        std::array<cv::Point2d, RayCount> all;
        for (int i = 0; i < RayCount; ++i) {
            const double angle = 2 * std::numbers::pi * i / double{RayCount};
            all.at(i) = {std::cos(angle), std::sin(angle)};
        }
        return all;
    }();
    return directions.at(ray);
}

double gradientAlong(const cv::Mat1f& plane, cv::Point2d position, cv::Point2d direction)
{
    const auto valueAt = [&](cv::Point2d at) {
        const double x = at.x > 0 ? std::min(at.x, plane.cols - 1.0) : 0;
        const double y = at.y > 0 ? std::min(at.y, plane.rows - 1.0) : 0;
        const cv::Point first(static_cast<int>(x), static_cast<int>(y));
        const cv::Point next(std::min(first.x + 1, plane.cols - 1), std::min(first.y + 1, plane.rows - 1));
        const auto inRow = [&](int row) {
            return plane(row, first.x) + (x - first.x) * (plane(row, next.x) - plane(row, first.x));
        };
        return inRow(first.y) + (y - first.y) * (inRow(next.y) - inRow(first.y));
    };
    return (valueAt(position + direction) - valueAt(position - direction)) / 2;
}

double gradientOrZero(const cv::Mat1f& plane, cv::Point2d position, cv::Point2d direction)
{
    const double gradient = gradientAlong(plane, position, direction);
    return std::isnan(gradient) ? 0 : gradient;
}

bool crossesMissing(const cv::Mat1f& plane, cv::Point2d onRim, cv::Point2d outwards, bool isRing)
{
    const cv::Point2d offset = (isRing ? 2 : 1) * outwards;
    return std::isnan(gradientAlong(plane, onRim - offset, outwards) + gradientAlong(plane, onRim + offset, outwards));
}

std::optional<RimPoint> findRim(const Level& level, const Rim& rim, cv::Point2d onRim, cv::Point2d outwards)
{
    const cv::Mat1f& plane = level.planes[rim.channel];
    const auto firstAt = [&](cv::Point2d from, double step) {
        return rim.sign * gradientAlong(plane, from + step * outwards, outwards);
    };
    const auto gradientAt = [&](int step) {
        return rim.isRing ? (firstAt(onRim, step + 1) - firstAt(onRim, step - 1)) / 2 : firstAt(onRim, step);
    };
    std::optional<RimPoint> best;
    for (int step = -RaySearchRadius; step <= RaySearchRadius; ++step) {
        const double gradient = gradientAt(step);
        const bool isPeak = gradient > gradientAt(step - 1) && gradient >= gradientAt(step + 1);
        if (!isPeak || gradient <= (best ? best->gradient : level.minGradient))
            continue;
        const double before = std::log(std::max(gradientAt(step - 1) / gradient, 0.1));
        const double after = std::log(std::max(gradientAt(step + 1) / gradient, 0.1));
        const double variance = std::min(-1 / (before + after), 4.0 * maxRimVariance);
        best = {outwards, step + (after - before) * variance / 2, gradient, variance};
    }
    if (!best)
        return std::nullopt;
    const cv::Point2d found = onRim + best->offset * outwards;
    if (rim.isRing) {
        const auto [weaker, stronger] = std::minmax({-firstAt(found, -ringEdgeOffset), firstAt(found, ringEdgeOffset)});
        return weaker >= minRingEdgeRatio * stronger ? best : std::nullopt;
    }
    const double sideways = std::abs(gradientAlong(plane, found, {-outwards.y, outwards.x}));
    return sideways <= rimSkew * best->gradient + skewToNoise * level.noise ? best : std::nullopt;
}

/// The change of x, y and radius that best fits the offsets, with Tukey weights from the last estimate.
cv::Vec3d solveChange(const std::vector<RimPoint>& points, const cv::Vec3d& last, double cutOff)
{
    cv::Matx33d normal;
    cv::Vec3d rhs;
    for (const RimPoint& point : points) {
        const double weight = std::pow(std::max(1 - std::pow(point.residual(last) / cutOff, 2), 0.0), 2);
        const cv::Vec3d row(point.outwards.x, point.outwards.y, 1);
        normal += weight * row * row.t();
        rhs += weight * point.offset * row;
    }
    constexpr double damping = 1e-4;
    const double weights = normal(2, 2);
    if (weights < 3)
        return {};
    return (normal + cv::Matx33d::diag({1, 1, 0}) * (damping * weights)).solve(rhs, cv::DECOMP_LU);
}

Fit fitRim(const Level& level, const Rim& rim, Fit fit)
{
    const auto isInside = [size = level.planes[0].size()](cv::Point2f at) {
        return at.x >= 1 && at.y >= 1 && cvCeil(at.x) <= size.width - 2 && cvCeil(at.y) <= size.height - 2;
    };
    std::vector<RimPoint> points;
    double visible = 0;
    double roots = 0;
    for (int ray = 0; ray < RayCount; ++ray) {
        const cv::Point2d onRim = fit.centre + fit.radius * rayDirection(ray);
        if (!isInside(onRim) || crossesMissing(level.planes[rim.channel], onRim, rayDirection(ray), rim.isRing))
            continue;
        ++visible;
        const cv::Point2d outwards = rayDirection(ray);
        for (const int offset : std::array<int, 4>{-FarClutter, -NearClutter, NearClutter, FarClutter})
            roots += std::sqrt(std::abs(gradientOrZero(level.planes[rim.channel], onRim + offset * outwards,
                                                       {-outwards.y, outwards.x}))) /
                     4;
        if (const std::optional<RimPoint> point = findRim(level, rim, onRim, outwards))
            points.push_back(*point);
    }
    const double tolerance = std::max<double>(rimTolerance, rimToleranceToRadius * fit.radius);
    cv::Vec3d change;
    for (const int widening : {4, 3, 2})
        change = solveChange(points, change, widening * tolerance);

    std::erase_if(points, [&](const RimPoint& point) { return !(std::abs(point.residual(change)) <= tolerance); });
    cv::Vec2d sums;
    for (const RimPoint& point : points)
        sums += point.gradient * cv::Vec2d(1, point.gradient);
    std::erase_if(points,
                  [&](const RimPoint& point) { return point.gradient <= minRayGradientRatio * sums[1] / sums[0]; });
    const auto count = static_cast<double>(points.size());
    fit = {fit.centre, fit.radius};
    for (const RimPoint& point : points) {
        fit.gradient += point.gradient / count;
        fit.variance += point.variance / count;
    }
    const bool mayBeCut = fit.gradient >= cutRimToMinGradient * level.minGradient;
    fit.score = count / std::max(visible, (mayBeCut ? minVisibleFraction : 1) * double{RayCount});
    const double samples = 2 * std::numbers::pi * fit.radius * visible / double{RayCount} /
                           (blursPerSample * std::sqrt(std::max(fit.variance, 1.0)));
    fit.significance =
        fit.gradient * count / visible * std::sqrt(samples) / std::pow(roots / visible / meanRootOfNormal, 2);
    fit.centre += cv::Point2d(change[0], change[1]);
    fit.radius += change[2];
    return fit;
}

std::optional<Candidate> descend(const std::vector<Level>& levels, int level, const Rim& rim, Fit fit,
                                 const CircleSearch& search)
{
    const cv::Point2d initial = fit.centre;
    const auto refit = [&, origin = level](int on, const Fit& start) {
        Fit trial = fitRim(levels[on], rim, start);
        const double zoom = 1 << (origin - on);
        if (!(cv::norm(trial.centre - zoom * initial) + std::abs(trial.radius) <= zoom * double{MaxFitExtent}))
            trial.score = 0;
        return trial;
    };
    fit = refit(level, fit);
    if (fit.score >= continueScoreRatio * search.minScore)
        fit = refit(level, fit);
    while (
        level > 0 && fit.score >= continueScoreRatio * search.minScore &&
        (rim.isRing || (fit.variance <= maxRimVariance && fit.gradient >= clearRimToNoise * levels[level - 1].noise))) {
        const Fit finer = refit(level - 1, {2 * fit.centre, 2 * fit.radius});
        if (2 * fit.radius > largeRadius && finer.score < finerScoreRatio * fit.score)
            break;
        fit = finer;
        --level;
    }

    const auto scaled = [level](double length) { return static_cast<float>(std::ldexp(length, level)); };
    const float radius = scaled(
        fit.radius + (rim.isRing ? edgeSigma * edgeSigma : std::max(fit.variance - 1.0 / 3, 0.0)) / (2 * fit.radius));
    const bool isSound = fit.score >= search.minScore && fit.significance >= minSignificance &&
                         (!rim.isRing || level == 0 || fit.radius >= minCoarseRingRadius);
    if (!isSound || radius < search.minRadius || radius > search.maxRadius)
        return std::nullopt;
    return Candidate{{scaled(fit.centre.x), scaled(fit.centre.y), radius, static_cast<float>(fit.score)},
                     static_cast<float>(fit.score) * (rim.isRing ? ringPreference : 1)};
}

std::vector<Candidate> refine(const std::vector<Level>& levels, int level, Fit fit, const CircleSearch& search)
{
    const Planes& planes = levels[level].planes;
    const auto gradientAround = [&](const cv::Mat1f& plane, double outwards) {
        double sum = 0;
        for (int ray = 0; ray < RayCount; ++ray)
            sum += gradientOrZero(plane, fit.centre + (fit.radius + outwards) * rayDirection(ray), rayDirection(ray));
        return sum;
    };
    std::vector<double> outward(planes.size());
    std::ranges::transform(planes, outward.begin(), [&](const cv::Mat1f& plane) { return gradientAround(plane, 0); });
    const bool bright = std::reduce(outward.begin(), outward.end()) < 0;

    const auto strongest = std::ranges::max_element(outward, {}, [](double gradient) { return std::abs(gradient); });
    const auto channel = static_cast<int>(strongest - outward.begin());
    const double sign = *strongest < 0 ? -1 : 1;
    const double probe = std::max<double>(glowProbeToRadius * fit.radius, minGlowProbe);
    const auto fractionAt = [&](double outwards) {
        return std::min(gradientAround(planes[channel], outwards) / *strongest, 1.0);
    };
    if ((fractionAt(-probe) + fractionAt(probe)) / 2 > glowGradientRatio)
        return {};

    std::vector<Candidate> candidates;
    const auto attempt = [&](bool isRing, int oppositeEdge) {
        const bool turns = oppositeEdge > 0;
        if (search.polarity == (bright != turns ? Polarity::Dark : Polarity::Bright))
            return;
        if (const auto candidate = descend(levels, level, {channel, turns ? -sign : sign, isRing},
                                           {fit.centre, fit.radius + oppositeEdge / 2.0}, search))
            candidates.push_back(*candidate);
    };
    attempt(false, 0);
    if (const int oppositeEdge = std::ranges::min({-4, -3, -2, 2, 3, 4}, {}, fractionAt);
        fractionAt(oppositeEdge) < -minRingEdgeRatio)
        attempt(true, oppositeEdge);
    return candidates;
}

bool suppresses(const Circle& a, const Circle& b)
{
    const double near = std::max(sharedRimToRadius * b.radius, minSharedRimDistance);
    const double apart = std::hypot(a.x - b.x, a.y - b.y);
    if (apart >= std::max(sameCircleDistance, b.radius))
        return false;
    // Seen from b's centre, a's rim lies outside b's by the difference of the radii plus `apart` times a cosine.
    const auto angleAt = [&](double gap) {
        return std::acos(std::clamp((gap - a.radius + b.radius) / apart, -1.0, 1.0));
    };
    return apart + std::abs(a.radius - b.radius) <
               std::max(sameCircleDistance, sameCircleRatio * std::min(a.radius, b.radius)) ||
           (angleAt(-near) - angleAt(near)) / std::numbers::pi >= sharedRimRatio * b.score;
}

} // namespace

std::vector<Circle> findCircles(const Image& input, const CircleSearch& search)
{
    const std::vector<PyramidLevel> plan = pyramidFor(search, input.shape().size(), {});
    const std::vector<Level> levels = buildPyramid(input, plan.size());
    std::vector<Candidate> fitted;
    for (int level = 0; level < std::ssize(plan); ++level) {
        if (!plan[level].isSearched())
            continue;
        for (const Fit& hypothesis : findHypotheses(levels[level], plan[level], search.minScore))
            std::ranges::copy(refine(levels, level, hypothesis, search), std::back_inserter(fitted));
    }

    std::ranges::stable_sort(fitted, std::greater{},
                             [](const Candidate& one) { return std::pair(one.priority, one.circle.y); });
    std::vector<Circle> circles;
    for (auto circle = fitted.begin(); circle != fitted.end(); ++circle) {
        if (std::none_of(fitted.begin(), circle,
                         [&](const Candidate& better) { return suppresses(better.circle, circle->circle); }))
            circles.push_back(circle->circle);
    }
    std::ranges::stable_sort(circles, std::greater{}, &Circle::score);
    return circles;
}

} // namespace ocellus::ops::reference
