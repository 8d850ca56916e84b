// The circle detector in plain form: one whole accumulator for each level, and a geometric fit to lists of points.

#include "engine/ops/common/defects.h"
#include "engine/ops/common/statistics_reference.h"
#include "engine/ops/hough/circle_search.h"
#include "kernels/hough/circle_rules.h"
#include "kernels/hough/edge_rules.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace ocellus::reference {
namespace {

struct Level {
    Planes planes;
    double noise = 0;
    double leastSlope = 0;
};

struct Fit {
    cv::Point2d centre;
    double radius = 0;
    double score = 0, slope = 0, variance = 0, significance = 0;

    double miss(cv::Point2d place) const { return cv::norm(place - centre) - radius; }
};

struct Rim {
    int channel;
    double sign;
    bool isRing;
};

struct Candidate {
    Circle circle;
    double merit;
};

struct RimPoint {
    cv::Point2d place;
    double slope, variance;
};

std::vector<Level> buildPyramid(const Image& input, std::size_t count)
{
    const Image mended = replaceDefects(input, Defects::PixelsAndLines);
    Planes planes = blurred(planesOf(mended), edgeBlur);
    const SlopeLevels slopes = levelsOf(slopesOf(planes), mended);
    std::vector<Level> levels;
    for (double noise = slopes.noise; levels.size() < count; noise /= 2) {
        levels.push_back({planes, noise, std::max<double>(edgeToNoise * noise, rimToContrast * slopes.contrast)});
        planes = blurred(planes, std::numbers::phi);
        for (cv::Mat1f& plane : planes) {
            cv::Mat1f half((plane.rows + 1) / 2, (plane.cols + 1) / 2);
            half.forEach([&](float& value, const int* at) { value = plane(2 * at[0], 2 * at[1]); });
            plane = half;
        }
    }
    return levels;
}

double neededPoints(const PyramidLevel& level, cv::Point centre, int radius, int reach, double leastScore)
{
    const bool whole =
        cv::Rect(reach, reach, level.size.width - 2 * reach, level.size.height - 2 * reach).contains(centre);
    return guessSlack * leastScore * (whole ? 1 : leastVisibleShare) * rimPointsPerRadius * radius;
}

std::vector<cv::Point> findCentres(const std::vector<EdgePoint>& edges, const PyramidLevel& level, double leastScore)
{
    // With a margin, so that votes for a centre outside the picture make no peak on its border.
    const cv::Point margin(2, 2);
    cv::Mat1f votes(level.size.height + 2 * margin.y, level.size.width + 2 * margin.x, 0.0F);
    for (const EdgePoint& edge : edges) {
        for (int radius = -level.mostRadius; radius <= level.mostRadius; ++radius) {
            const cv::Point cell = cv::Point2d(edge.pixel + margin) + radius * edge.normal;
            if (std::abs(radius) >= level.leastRadius && cv::Rect({}, votes.size()).contains(cell))
                ++votes(cell);
        }
    }
    cv::Mat1f highest;
    cv::boxFilter(votes, votes, -1, {3, 3}, {-1, -1}, false, cv::BORDER_CONSTANT);
    cv::dilate(votes, highest, {});
    std::vector<cv::Point> centres;
    const cv::Rect picture(margin, cv::Size(level.size.width, level.size.height));
    cv::findNonZero(votes(picture) == highest(picture), centres);
    std::erase_if(centres, [&](cv::Point centre) {
        return votes(centre + margin) <=
               votesPerRimPoint * neededPoints(level, centre, level.leastRadius, level.mostRadius, leastScore);
    });
    return centres;
}

std::vector<Fit> guessCircles(const Level& pixels, const PyramidLevel& level, double leastScore)
{
    const std::vector<EdgePoint> edges = edgePointsOf(slopesOf(pixels.planes), pixels.leastSlope);
    const auto rowOf = [](const EdgePoint& edge) { return edge.pixel.y; };
    std::vector<Fit> guesses;
    for (const cv::Point centre : findCentres(edges, level, leastScore)) {
        std::vector<double> rings(level.mostRadius + 2);
        auto edge = std::ranges::lower_bound(edges, centre.y - std::ssize(rings), {}, rowOf);
        for (; edge != edges.end() && edge->pixel.y <= centre.y + std::ssize(rings); ++edge) {
            const cv::Point2d offset = edge->pixel - centre;
            const auto ring = static_cast<std::size_t>(std::lround(cv::norm(offset)));
            if (ring < rings.size() && std::abs(offset.cross(edge->normal)) <= guessSkew * cv::norm(offset))
                ++rings[ring];
        }
        for (int r = level.leastRadius; r <= level.mostRadius; ++r) {
            const double points = rings[r - 1] + rings[r] + rings[r + 1];
            if (rings[r] > rings[r - 1] && rings[r] >= rings[r + 1] &&
                points > neededPoints(level, centre, r, r, leastScore))
                guesses.push_back({centre, r + (rings[r + 1] - rings[r - 1]) / points});
        }
    }
    return guesses;
}

cv::Point2d rayDirection(int ray)
{
    const double angle = 2 * std::numbers::pi * ray / double{RayCount};
    return {std::cos(angle), std::sin(angle)};
}

double slopeAlong(const cv::Mat1f& plane, cv::Point2d place, cv::Point2d direction)
{
    const auto valueAt = [&](cv::Point2d at) {
        const double x = std::fmin(std::fmax(at.x, 0), plane.cols - 1);
        const double y = std::fmin(std::fmax(at.y, 0), plane.rows - 1);
        const auto inRow = [&](double row) {
            return std::lerp(plane(cvFloor(row), cvFloor(x)), plane(cvFloor(row), cvCeil(x)), x - std::floor(x));
        };
        return std::lerp(inRow(y), inRow(std::ceil(y)), y - std::floor(y));
    };
    return (valueAt(place + direction) - valueAt(place - direction)) / 2;
}

std::optional<RimPoint> findRim(const Level& level, const Rim& rim, cv::Point2d onRim, cv::Point2d outwards)
{
    const cv::Mat1f& plane = level.planes[rim.channel];
    const auto firstAt = [&](cv::Point2d from, double step) {
        return rim.sign * slopeAlong(plane, from + step * outwards, outwards);
    };
    const auto slopeAt = [&](int step) {
        return rim.isRing ? (firstAt(onRim, step + 1) - firstAt(onRim, step - 1)) / 2 : firstAt(onRim, step);
    };
    std::optional<RimPoint> best;
    for (int step = -RayReach; step <= RayReach; ++step) {
        const double slope = slopeAt(step);
        if (slope <= (best ? best->slope : level.leastSlope) || slope <= slopeAt(step - 1) || slope < slopeAt(step + 1))
            continue;
        const double before = std::log(std::max(slopeAt(step - 1) / slope, 0.1));
        const double after = std::log(std::max(slopeAt(step + 1) / slope, 0.1));
        const double variance = std::min(-1 / (before + after), 4.0 * bluntestRim);
        best = {onRim + (step + (after - before) * variance / 2) * outwards, slope, variance};
    }
    if (best && rim.isRing) {
        const auto [weaker, stronger] =
            std::minmax({-firstAt(best->place, -ringFlank), firstAt(best->place, ringFlank)});
        return weaker >= ringFlankShare * stronger ? best : std::nullopt;
    }
    if (best && std::abs(slopeAlong(plane, best->place, {-outwards.y, outwards.x})) >
                    rimSkew * best->slope + skewToNoise * level.noise)
        return std::nullopt;
    return best;
}

/// One step of Gauss and Newton on the distances to the circle, with Tukey's weights.
void improve(Fit& fit, const std::vector<RimPoint>& points, double cutOff)
{
    cv::Matx33d normal = cv::Matx33d::eye() * 1e-3;
    cv::Vec3d pull;
    for (const RimPoint& point : points) {
        const double miss = fit.miss(point.place);
        const double weight = std::pow(std::max(1 - std::pow(miss / cutOff, 2), 0.0), 2);
        const cv::Point2d outwards = (point.place - fit.centre) / cv::norm(point.place - fit.centre);
        const cv::Vec3d row(outwards.x, outwards.y, 1);
        normal += weight * row * row.t();
        pull += weight * miss * row;
    }
    const cv::Vec3d change = normal.solve(pull, cv::DECOMP_LU);
    fit.centre += cv::Point2d(change[0], change[1]);
    fit.radius += change[2];
}

Fit fitRim(const Level& level, const Rim& rim, Fit fit)
{
    const cv::Rect2d inside(1, 1, level.planes[0].cols - 3, level.planes[0].rows - 3);
    std::vector<RimPoint> points;
    double visible = 0;
    double roots = 0;
    for (int ray = 0; ray < RayCount; ++ray) {
        const cv::Point2d onRim = fit.centre + fit.radius * rayDirection(ray);
        if (!inside.contains(onRim))
            continue;
        ++visible;
        const cv::Point2d outwards = rayDirection(ray);
        for (const int offset : std::array<int, 4>{-FarClutter, -NearClutter, NearClutter, FarClutter})
            roots += std::sqrt(std::abs(
                         slopeAlong(level.planes[rim.channel], onRim + offset * outwards, {-outwards.y, outwards.x}))) /
                     4;
        if (const std::optional<RimPoint> point = findRim(level, rim, onRim, outwards))
            points.push_back(*point);
    }
    const double tolerance = std::max<double>(rimTolerance, rimToleranceToRadius * fit.radius);
    for (const int leniency : {4, 3, 2})
        improve(fit, points, leniency * tolerance);

    std::erase_if(points, [&](const RimPoint& point) { return !(std::abs(fit.miss(point.place)) <= tolerance); });
    cv::Vec2d sums;
    for (const RimPoint& point : points)
        sums += point.slope * cv::Vec2d(1, point.slope);
    std::erase_if(points, [&](const RimPoint& point) { return point.slope <= faintestRimShare * sums[1] / sums[0]; });
    const auto count = static_cast<double>(points.size());
    fit = {fit.centre, fit.radius};
    for (const RimPoint& point : points) {
        fit.slope += point.slope / count;
        fit.variance += point.variance / count;
    }
    const bool mayBeCut = fit.slope >= cutRimToLeastSlope * level.leastSlope;
    fit.score = count / std::max(visible, (mayBeCut ? leastVisibleShare : 1) * double{RayCount});
    const double samples = 2 * std::numbers::pi * fit.radius * visible / double{RayCount} /
                           (blursPerSample * std::sqrt(std::max(fit.variance, 1.0)));
    fit.significance =
        fit.slope * count / visible * std::sqrt(samples) / std::pow(roots / visible / meanRootOfNormal, 2);
    return fit;
}

std::optional<Candidate> descend(const std::vector<Level>& levels, int level, const Rim& rim, Fit fit,
                                 const CircleSearch& search)
{
    const cv::Point2d guessed = fit.centre;
    const auto refit = [&, origin = level](int on, const Fit& start) {
        Fit trial = fitRim(levels[on], rim, start);
        const double zoom = 1 << (origin - on);
        if (!(cv::norm(trial.centre - zoom * guessed) + std::abs(trial.radius) <= zoom * double{WidestFit}))
            trial.score = 0;
        return trial;
    };
    fit = refit(level, fit);
    if (fit.score >= hopefulShare * search.leastScore)
        fit = refit(level, fit);
    while (level > 0 && fit.score >= hopefulShare * search.leastScore &&
           (rim.isRing || (fit.variance <= bluntestRim && fit.slope >= clearRimToNoise * levels[level - 1].noise))) {
        const Fit finer = refit(level - 1, {2 * fit.centre, 2 * fit.radius});
        if (2 * fit.radius > strictestRadius && finer.score < keptShare * fit.score)
            break;
        fit = finer;
        --level;
    }

    const auto scaled = [level](double length) { return static_cast<float>(std::ldexp(length, level)); };
    const float radius = scaled(
        fit.radius + (rim.isRing ? edgeBlur * edgeBlur : std::max(fit.variance - 1.0 / 3, 0.0)) / (2 * fit.radius));
    const bool isSound = fit.score >= search.leastScore && fit.significance >= leastSignificance &&
                         (!rim.isRing || level == 0 || fit.radius >= leastCoarseRing);
    if (!isSound || radius < search.leastRadius || radius > search.mostRadius)
        return std::nullopt;
    return Candidate{{scaled(fit.centre.x), scaled(fit.centre.y), radius, static_cast<float>(fit.score)},
                     fit.score * (rim.isRing ? ringPreference : 1)};
}

std::vector<Candidate> refine(const std::vector<Level>& levels, int level, Fit fit, const CircleSearch& search)
{
    const Planes& planes = levels[level].planes;
    const auto slopeRound = [&](const cv::Mat1f& plane, double outwards) {
        double sum = 0;
        for (int ray = 0; ray < RayCount; ++ray)
            sum += slopeAlong(plane, fit.centre + (fit.radius + outwards) * rayDirection(ray), rayDirection(ray));
        return sum;
    };
    std::vector<double> outward(planes.size());
    std::ranges::transform(planes, outward.begin(), [&](const cv::Mat1f& plane) { return slopeRound(plane, 0); });
    const bool bright = std::reduce(outward.begin(), outward.end()) < 0;

    const auto strongest = std::ranges::max_element(outward, {}, [](double slope) { return std::abs(slope); });
    const auto channel = static_cast<int>(strongest - outward.begin());
    const double sign = *strongest < 0 ? -1 : 1;
    const double probe = std::max<double>(glowProbeToRadius * fit.radius, leastGlowProbe);
    const auto shareAt = [&](double outwards) {
        return std::min(slopeRound(planes[channel], outwards) / *strongest, 1.0);
    };
    if ((shareAt(-probe) + shareAt(probe)) / 2 > glowSlope)
        return {};

    std::vector<Candidate> candidates;
    const auto attempt = [&](bool isRing, int flank) {
        const bool turns = flank > 0;
        if (search.polarity == (bright != turns ? Polarity::Dark : Polarity::Bright))
            return;
        if (const auto candidate = descend(levels, level, {channel, turns ? -sign : sign, isRing},
                                           {fit.centre, fit.radius + flank / 2.0}, search))
            candidates.push_back(*candidate);
    };
    attempt(false, 0);
    if (const int flank = std::ranges::min({-4, -3, -2, 2, 3, 4}, {}, shareAt); shareAt(flank) < -ringFlankShare)
        attempt(true, flank);
    return candidates;
}

bool outdoes(const Circle& a, const Circle& b)
{
    const double near = std::max(borrowingDistance * b.radius, leastBorrowingDistance);
    double borrowed = 0;
    for (int ray = 0; ray < RayCount; ++ray) {
        const cv::Point2d onRim = cv::Point2d(b.x - a.x, b.y - a.y) + b.radius * rayDirection(ray);
        borrowed += std::abs(cv::norm(onRim) - a.radius) <= near ? 1.0 / double{RayCount} : 0;
    }
    return (std::hypot(a.x - b.x, a.y - b.y) < b.radius && borrowed >= ghostShare * b.score) ||
           std::hypot(a.x - b.x, a.y - b.y) + std::abs(a.radius - b.radius) <
               std::max(sameCircleDistance, sameCircleShare * std::min(a.radius, b.radius));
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
        for (const Fit& guess : guessCircles(levels[level], plan[level], search.leastScore))
            std::ranges::copy(refine(levels, level, guess, search), std::back_inserter(fitted));
    }

    std::ranges::stable_sort(fitted, std::greater{}, &Candidate::merit);
    std::vector<Circle> circles;
    for (auto circle = fitted.begin(); circle != fitted.end(); ++circle) {
        if (std::none_of(fitted.begin(), circle,
                         [&](const Candidate& better) { return outdoes(better.circle, circle->circle); }))
            circles.push_back(circle->circle);
    }
    std::ranges::stable_sort(circles, std::greater{}, &Circle::score);
    return circles;
}

} // namespace ocellus::reference
