#include "engine/ops/rims/rims_reference.h"
#include "kernels/rims/rim_constants.h"

#include <opencv2/core.hpp>

namespace ocellus::ops::reference {
namespace {

/// The members of an Outline, or a change of them.
using OutlineVector = cv::Vec<double, 5>;

OutlineVector vectorOf(const Outline& outline)
{
    return {outline.x, outline.y, outline.radius, outline.stretch, outline.shear};
}

Outline outlineOf(const cv::Vec<float, 5>& vector)
{
    return {vector[0], vector[1], vector[2], vector[3], vector[4]};
}

/// Where a ray crosses an outline.
struct Crossing {
    cv::Point2d position, outwards;

    Crossing(const Outline& outline, int ray)
    {
        const cv::Matx22d matrix(outline.radius + outline.stretch, outline.shear, outline.shear,
                                 outline.radius - outline.stretch);
        position = cv::Point2d(outline.x, outline.y) + matrix * rayDirection(ray);
        outwards = matrix.inv() * rayDirection(ray);
        outwards /= cv::norm(outwards);
    }

    cv::Point2d at(double offset) const { return position + offset * outwards; }
    cv::Point2d tangent() const { return {-outwards.y, outwards.x}; }
};

/// An edge that a ray found.
struct RimPoint {
    int ray = 0;
    OutlineVector row; ///< How far the outline moves along the ray, for each of its members
    double offset = 0, gradient = 0, variance = 0;
    std::array<double, 2> gaps{}; ///< To an opposite edge inside and outside, or 0

    double residual(const OutlineVector& change) const { return offset - change.dot(row); }
};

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

/// Fits rims of one sign in one channel of one level.
struct RimFitter {
    const RimLevel& level;
    const cv::Mat1f& plane;
    const RimModel& model;
    double sign;
    bool isRough;

    double gradientAt(const Crossing& crossing, double offset) const
    {
        return sign * gradientAlong(plane, crossing.at(offset), crossing.outwards);
    }

    bool isParallel(const Crossing& crossing, double offset, double gradient) const
    {
        return std::abs(gradientAlong(plane, crossing.at(offset), crossing.tangent())) <=
               (isRough ? roughSkewFactor : 1) * rimSkew * gradient + skewToNoise * level.noise;
    }

    bool isVisible(const Crossing& crossing) const
    {
        const cv::Point2f at = crossing.position;
        return at.x >= 1 && at.y >= 1 && cvCeil(at.x) <= plane.cols - 2 && cvCeil(at.y) <= plane.rows - 2 &&
               !std::isnan(gradientAt(crossing, -1) + gradientAt(crossing, 1));
    }

    double gapFrom(const Crossing& crossing, const RimPoint& edge, int edgeStep, int side) const
    {
        for (int step = edgeStep + 2 * side; std::abs(step) <= OppositeSearchRadius; step += side) {
            const double before = -gradientAt(crossing, step - 1);
            const double peak = -gradientAt(crossing, step);
            const double after = -gradientAt(crossing, step + 1);
            if (peak > std::max(minOppositeRatio * edge.gradient, level.minGradient) && peak > before && peak >= after)
                return isParallel(crossing, step, peak)
                           ? std::abs(step + (before - after) / (2 * (before - 2 * peak + after)) - edge.offset)
                           : 0;
        }
        return 0;
    }

    std::optional<RimPoint> findEdge(const Crossing& crossing, int ray) const
    {
        std::optional<int> best;
        RimPoint edge{.ray = ray, .gradient = level.minGradient};
        for (int step = -RaySearchRadius; step <= RaySearchRadius; ++step) {
            const double gradient = gradientAt(crossing, step);
            if (gradient > edge.gradient && gradient > gradientAt(crossing, step - 1) &&
                gradient >= gradientAt(crossing, step + 1)) {
                best = step;
                edge.gradient = gradient;
            }
        }
        if (!best)
            return std::nullopt;
        const double before = std::log(std::max(gradientAt(crossing, *best - 1) / edge.gradient, 0.1));
        const double after = std::log(std::max(gradientAt(crossing, *best + 1) / edge.gradient, 0.1));
        edge.variance = std::min<double>(-1 / (before + after), maxMeasuredVariance);
        edge.offset = *best + (after - before) * edge.variance / 2;
        if (!isParallel(crossing, edge.offset, edge.gradient))
            return std::nullopt;
        const auto [x, y] = crossing.outwards;
        const cv::Point2d unit = rayDirection(ray);
        edge.row = {x, y, x * unit.x + y * unit.y, x * unit.x - y * unit.y, x * unit.y + y * unit.x};
        if (!isRough)
            edge.gaps = {gapFrom(crossing, edge, *best, -1), gapFrom(crossing, edge, *best, 1)};
        return edge;
    }

    double clutterRootAt(const Crossing& crossing, float radius) const
    {
        double sum = 0;
        for (const float offset : {-std::min(farClutter, farClutterToRadius * radius),
                                   -std::min(nearClutter, nearClutterToRadius * radius), nearClutter, farClutter})
            sum += std::sqrt(std::abs(gradientOrZero(plane, crossing.at(offset), crossing.tangent())));
        return sum / 4;
    }

    /// The change that best fits the offsets, with Tukey weights from the last estimate.
    OutlineVector solveChange(std::span<const RimPoint> points, const Outline& outline, const OutlineVector& last,
                              double cutOff) const
    {
        cv::Matx<double, 5, 5> normal;
        OutlineVector rhs;
        double weights = 0;
        for (const RimPoint& point : points) {
            const double weight = std::pow(std::max(1 - std::pow(point.residual(last) / cutOff, 2), 0.0), 2);
            normal += weight * point.row * point.row.t();
            rhs += weight * point.offset * point.row;
            weights += weight;
        }
        if (weights < 3)
            return {};
        const double oneSided = std::pow(std::hypot(normal(0, 2), normal(1, 2)) / weights, 2);
        const double prior = model.roundPrior + (isRough ? roughPriorFactor : 1) * model.arcPrior * oneSided;
        const double damping = 1e-4 * weights;
        normal += cv::Matx<double, 5, 5>::diag({damping, damping, 0, prior, prior});
        rhs += prior * OutlineVector(0, 0, 0, model.stretch * outline.radius - outline.stretch, -outline.shear);
        return normal.solve(rhs, cv::DECOMP_LU);
    }

    static double signedGapOf(std::span<const RimPoint> supporters, float radius)
    {
        std::array<double, 2> counts{};
        std::array<double, 2> sums{};
        for (const RimPoint& point : supporters) {
            for (const std::size_t side : {0, 1}) {
                counts.at(side) += point.gaps.at(side) > 0 ? 1 : 0;
                sums.at(side) += point.gaps.at(side) > 0 ? std::pow(point.gaps.at(side), -4) : 0;
            }
        }
        const std::size_t side = counts[1] >= counts[0] ? 1 : 0;
        if (static_cast<float>(counts.at(side)) < (radius < smallLineRadius ? minSmallLineFraction : minLineFraction) *
                                                      static_cast<float>(std::max<std::size_t>(supporters.size(), 1)))
            return 0;
        return (side == 1 ? 1 : -1) * std::pow(sums.at(side) / counts.at(side), -0.25);
    }

    /// The result is in the level's pixels.
    Rim fit(const Outline& outline) const
    {
        std::vector<RimPoint> points;
        double visible = 0;
        double roots = 0;
        for (int ray = 0; ray < RayCount; ++ray) {
            const Crossing crossing(outline, ray);
            if (!isVisible(crossing))
                continue;
            ++visible;
            roots += isRough ? 0 : clutterRootAt(crossing, outline.radius);
            if (const std::optional<RimPoint> point = findEdge(crossing, ray))
                points.push_back(*point);
        }
        const double tolerance = std::max(rimTolerance, rimToleranceToRadius * outline.radius);
        OutlineVector change;
        for (const int widening : {4, 3, 2})
            change = solveChange(points, outline, change, widening * tolerance);

        std::erase_if(points, [&](const RimPoint& point) { return !(std::abs(point.residual(change)) <= tolerance); });
        cv::Vec2d sums;
        for (const RimPoint& point : points)
            sums += point.gradient * cv::Vec2d(1, point.gradient);
        std::erase_if(points,
                      [&](const RimPoint& point) { return point.gradient <= minRayGradientRatio * sums[1] / sums[0]; });

        Rim rim{.outline = outlineOf(vectorOf(outline) + change),
                .sign = static_cast<float>(sign),
                .visible = static_cast<float>(visible / double{RayCount})};
        rim.gap = static_cast<float>(signedGapOf(points, rim.outline.radius));
        const auto count = static_cast<float>(points.size());
        for (const RimPoint& point : points) {
            rim.gradient += static_cast<float>(point.gradient) / count;
            rim.variance += static_cast<float>(point.variance) / count;
            rim.support.at(point.ray / 32) |= 1U << point.ray % 32;
        }
        const bool mayBeCut = rim.gradient >= cutRimToMinGradient * level.minGradient;
        rim.score = count / float{RayCount} / (mayBeCut ? std::max(rim.visible, minVisibleFraction) : 1);
        rim.samples = 2 * std::numbers::pi_v<float> * rim.outline.radius * rim.visible /
                      (blursPerSample * std::sqrt(std::max(rim.variance, 1.0F)));
        rim.significance = rim.gradient * rim.score * std::sqrt(rim.samples) /
                           static_cast<float>(std::pow(roots / visible / meanRootOfNormal, 2));
        return rim;
    }

    bool runsOn(const Rim& rim) const
    {
        for (int i = 0; i < 2 * RayCount; ++i) {
            const int ray = i / 2;
            const int turn = i % 2 == 0 ? 1 : -1;
            const auto isSupported = [&](int ahead) {
                return rim.isSupported((ray + turn * ahead + RayCount) % RayCount);
            };
            if (!isSupported(0) || isSupported(NearGapRays) || isSupported(FarGapRays))
                continue;
            const auto continuesAt = [&](double fraction) {
                Crossing probe(rim.outline, ray);
                probe.position += turn * fraction * rim.outline.radius * probe.tangent();
                const double gradient = gradientAt(probe, 0);
                return gradient > minTangentGradientRatio * rim.gradient &&
                       std::abs(gradientAlong(plane, probe.position, probe.tangent())) < maxTangentSkew * gradient;
            };
            if (continuesAt(nearTangentProbe) && continuesAt(farTangentProbe))
                return true;
        }
        return false;
    }
};

/// The outward gradient summed around the outline, that far outside it.
double gradientAround(const cv::Mat1f& plane, const Outline& outline, double offset)
{
    double sum = 0;
    for (int ray = 0; ray < RayCount; ++ray) {
        const Crossing crossing(outline, ray);
        sum += gradientOrZero(plane, crossing.at(offset), crossing.outwards);
    }
    return sum;
}

bool isGlow(const cv::Mat1f& plane, const Outline& outline, int level)
{
    const double probe = std::max(glowProbeToRadius * outline.radius, level < SmallBeadLevels ? minGlowProbe : 0);
    const double onRim = gradientAround(plane, outline, 0);
    const auto fractionAt = [&](double offset) { return std::fmin(gradientAround(plane, outline, offset) / onRim, 1); };
    return (fractionAt(-probe) + fractionAt(probe)) / 2 > glowGradientRatio;
}

Outline movedTo(int to, const Outline& outline, int from, std::span<const RimLevel> levels)
{
    const auto originOf = [&](int level) {
        return OutlineVector(levels[level].plan.origin.x, levels[level].plan.origin.y, 0, 0, 0);
    };
    return outlineOf((vectorOf(outline) * (1 << from) + originOf(from) - originOf(to)) / (1 << to));
}

bool isTooSmallToDecide(const Rim& rim)
{
    return rim.level > 0 && rim.outline.radius < minDecidingRadius;
}

} // namespace

std::optional<Rim> refineHypothesis(std::span<const RimLevel> levels, const rim_kernels::Hypothesis& hypothesis,
                                    const RimModel& model)
{
    const rim_kernels::Centre& centre = hypothesis.centre;
    std::size_t channel = 0;
    double strongest = -INFINITY;
    double total = 0;
    for (std::size_t i = 0; i < levels.front().planes.size(); ++i) {
        const double gradient = gradientAround(levels[centre.level].planes[i], hypothesis.outline, 0);
        total += gradient;
        channel = hypothesis.sign * gradient > strongest ? i : channel;
        strongest = std::max(strongest, hypothesis.sign * gradient);
    }
    const auto fitterOn = [&](int level, bool isRough) {
        return RimFitter{levels[level], levels[level].planes[channel], model, hypothesis.sign, isRough};
    };
    const auto tryFit = [&](int level, const Outline& start, bool isRough, float minScore) -> std::optional<Rim> {
        Rim rim = fitterOn(level, isRough).fit(start);
        rim.level = level;
        const Outline coarse = movedTo(centre.level, rim.outline, level, levels);
        const bool isPlausible =
            rim.outline.minor() > minSemiAxis && rim.outline.major() < model.maxAspect * rim.outline.minor() &&
            std::hypot(coarse.x - static_cast<float>(centre.x), coarse.y - static_cast<float>(centre.y)) +
                    coarse.major() <=
                model.maxExtent;
        return isPlausible && rim.score >= minScore ? std::optional(rim) : std::nullopt;
    };

    const std::optional<Rim> rough =
        tryFit(centre.level, hypothesis.outline, true, model.minRoughScore.at(centre.octave));
    const std::optional<Rim> first = rough ? tryFit(centre.level, rough->outline, false, model.minScore) : std::nullopt;
    if (!first || isGlow(levels[centre.level].planes[channel], first->outline, centre.level))
        return std::nullopt;

    Rim rim = *first;
    for (float bestScore = 0; rim.level > 0 && (isTooSmallToDecide(rim) || rim.variance <= maxRimVariance);) {
        bestScore = isTooSmallToDecide(rim) ? 0 : std::max(bestScore, rim.score);
        const auto tryFiner = [&](int level) {
            return tryFit(level, movedTo(level, rim.outline, rim.level, levels), false, model.minScore);
        };
        std::optional<Rim> finer = tryFiner(rim.level - 1);
        if (finer && finer->score < finerScoreRatio * bestScore && rim.level > 1)
            finer = tryFiner(rim.level - 2);
        if (!finer || finer->score < finerScoreRatio * bestScore)
            break;
        rim = *finer;
    }
    if (!(rim.significance >= minSignificance) || isTooSmallToDecide(rim))
        return std::nullopt;
    rim.outline = movedTo(0, rim.outline, rim.level, levels);
    rim.gradient /= std::max(static_cast<float>(levels.front().contrast), std::numeric_limits<float>::min());
    rim.isBright = (levels.front().planes.size() > 1 ? total : hypothesis.sign) < 0;
    rim.runsOn = fitterOn(centre.level, false).runsOn(*first);
    return rim;
}

} // namespace ocellus::ops::reference
