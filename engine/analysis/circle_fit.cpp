#include "engine/analysis/circle_fit.h"

#include "engine/analysis/brightness.h"
#include "engine/analysis/statistics.h"

#include <opencv2/core.hpp>

#include <numbers>

namespace ocellus::analysis {
namespace {

constexpr int rayCount = 72;
constexpr int maxEdgesPerRay = 5; ///< Keep the nearest, since a faint edge may have strong neighbours
constexpr double minRadius = 2;

struct Edge {
    cv::Point2d position;
    double step = 0; ///< The outward gradient, as a multiple of the edge threshold
};
using Rays = std::vector<std::vector<Edge>>;

struct Fit {
    cv::Point2d centre;
    double radius = 0;
    std::vector<cv::Point2d> inliers;
    double strength = 0;
};

Point pointOf(cv::Point2d position)
{
    return {static_cast<float>(position.x), static_cast<float>(position.y)};
}

cv::Point2d directionOf(int ray)
{
    const double angle = 2 * std::numbers::pi * ray / rayCount;
    return {std::cos(angle), std::sin(angle)};
}

/// The brightness gradient at each pixel along a ray. The ray is three pixels wide, to reduce noise.
std::vector<double> gradientsAlong(const Image& image, std::optional<int> channel, cv::Point2d start,
                                   cv::Point2d direction, int length)
{
    std::vector<double> levels;
    for (int along = -2; along <= length + 2; ++along) {
        const cv::Point2d position = start + along * direction;
        const std::optional<double> middle = brightnessAt(image, pointOf(position), channel);
        if (!middle)
            break;
        const auto beside = [&](int side) {
            return brightnessAt(image, pointOf(position + side * cv::Point2d(-direction.y, direction.x)), channel)
                .value_or(*middle);
        };
        levels.push_back(beside(-1) + *middle + beside(1));
    }
    std::vector<double> gradients;
    for (std::size_t i = 2; i + 2 < levels.size(); ++i)
        gradients.push_back(2 * (levels[i + 1] - levels[i - 1]) + levels[i + 2] - levels[i - 2]);
    return gradients;
}

/// The edges from `nearest` to `farthest` pixels out.
Rays castRays(const Image& image, std::optional<int> channel, cv::Point2d start, int nearest, int farthest)
{
    constexpr int minForNoise = 60;
    std::vector<std::vector<double>> gradients(rayCount);
    std::vector<double> sizes;
    for (int ray = 0; ray < rayCount; ++ray) {
        gradients[ray] = gradientsAlong(image, channel, start, directionOf(ray), std::max(farthest + 1, minForNoise));
        std::ranges::transform(gradients[ray], std::back_inserter(sizes),
                               [](double gradient) { return std::abs(gradient); });
    }
    if (sizes.empty())
        return {};
    // The second term keeps rounding errors from counting as edges in a noise-free image.
    const double min = std::max(3 * medianOf(sizes), std::ranges::max(sizes) / 50);

    Rays rays(rayCount);
    for (int ray = 0; ray < rayCount; ++ray) {
        const std::vector<double>& along = gradients[ray];
        for (int i = std::max(nearest, 1);
             i <= farthest && i + 1 < std::ssize(along) && rays[ray].size() < maxEdgesPerRay; ++i) {
            const double sign = std::copysign(1.0, along[i]);
            const double before = sign * along[i - 1];
            const double peak = sign * along[i];
            const double after = sign * along[i + 1];
            if (peak > min && peak > before && peak >= after) {
                const double distance = i + (after - before) / (2 * (2 * peak - before - after));
                rays[ray].push_back({start + distance * directionOf(ray), along[i] / min});
            }
        }
    }
    return rays;
}

/// An algebraic least-squares fit, which is exact for three points.
std::optional<Fit> circleThrough(std::span<const cv::Point2d> points)
{
    cv::Matx33d normal;
    cv::Vec3d sums;
    cv::Vec3d solution;
    for (const cv::Point2d& position : points) {
        const cv::Point2d from = position - points.front();
        const cv::Vec3d row(2 * from.x, 2 * from.y, 1);
        normal += row * row.t();
        sums += row * from.dot(from);
    }
    if (points.size() < 3 || !cv::solve(normal, sums, solution))
        return std::nullopt;
    const cv::Point2d centre(solution[0], solution[1]);
    return Fit{centre + points.front(), std::sqrt(std::max(solution[2] + centre.dot(centre), 0.0))};
}

/// Adds the inliers: at most one edge per ray, and only those with the same sign as `model`.
Fit withInliers(Fit fit, const Rays& rays, double model)
{
    const double tolerance = 0.8 + 0.015 * fit.radius;
    for (const std::vector<Edge>& edges : rays) {
        const auto inlier = std::ranges::find_if(edges, [&](const Edge& edge) {
            return edge.step * model > 0 && std::abs(cv::norm(edge.position - fit.centre) - fit.radius) <= tolerance;
        });
        if (inlier != edges.end()) {
            fit.inliers.push_back(inlier->position);
            fit.strength += std::abs(inlier->step);
        }
    }
    return fit;
}

/// Tries circles through edges that are 120° apart and, for a partly hidden circle, 60° apart.
std::vector<Fit> candidatesAmong(const Rays& rays)
{
    std::vector<Fit> candidates;
    for (const int apart : {rayCount / 3, rayCount / 6}) {
        for (int ray = 0; ray < std::ssize(rays); ray += 3) {
            for (const Edge& a : rays[ray]) {
                for (const Edge& b : rays[(ray + apart) % rayCount]) {
                    for (const Edge& c : rays[(ray + 2 * apart) % rayCount]) {
                        const bool isAlike = a.step * b.step > 0 && a.step * c.step > 0;
                        if (const auto candidate =
                                isAlike ? circleThrough(std::array{a.position, b.position, c.position}) : std::nullopt)
                            candidates.push_back(withInliers(*candidate, rays, a.step));
                    }
                }
            }
        }
    }
    return candidates;
}

/// Rejects fits to noise, which has barely significant edges everywhere. Around a small circle, many rays sample the
/// same few pixels, so they are not independent.
bool isSignificant(const Fit& fit)
{
    constexpr double pixelsPerSample = 3;
    constexpr double min = 2.5;
    const double samples = std::min<double>(2 * std::numbers::pi * fit.radius / pixelsPerSample, rayCount);
    const double excess = fit.strength - static_cast<double>(fit.inliers.size());
    return excess / rayCount * std::sqrt(samples) >= min;
}

/// Picks the strongest among the most complete circles around the point.
std::optional<Fit> bestAmong(const Rays& rays, cv::Point2d inside, double min, double max)
{
    std::vector<Fit> candidates = candidatesAmong(rays);
    std::erase_if(candidates, [&](const Fit& candidate) {
        return candidate.inliers.size() < rayCount / 2 || candidate.radius < min || candidate.radius > max ||
               cv::norm(candidate.centre - inside) > candidate.radius || !isSignificant(candidate);
    });
    if (candidates.empty())
        return std::nullopt;
    const std::size_t maxInliers =
        std::ranges::max(candidates, {}, [](const Fit& fit) { return fit.inliers.size(); }).inliers.size();
    std::erase_if(candidates,
                  [&](const Fit& candidate) { return candidate.inliers.size() < maxInliers - maxInliers / 8; });
    return circleThrough(std::ranges::max(candidates, {}, &Fit::strength).inliers);
}

std::optional<Fit> fitInChannel(const Image& image, std::optional<int> channel, cv::Point2d inside, double min,
                                double max)
{
    const std::optional<Fit> rough =
        bestAmong(castRays(image, channel, inside, 0, static_cast<int>(2 * max)), inside, min, max);
    if (!rough)
        return std::nullopt;
    // Refine from the centre, where rays meet the edge at right angles and evenly spaced.
    constexpr int margin = 3;
    const auto radius = static_cast<int>(std::lround(rough->radius));
    const Rays again = castRays(image, channel, rough->centre, radius - margin, radius + margin);
    return bestAmong(again, rough->centre, min, max).value_or(*rough);
}

} // namespace

std::optional<Circle> fitCircleAround(const Image& image, Point inside, std::optional<float> radius)
{
    constexpr double radiusTolerance = 1.3;
    constexpr int largest = 1000;
    const Shape shape = image.shape();
    const double min = radius ? std::max(*radius / radiusTolerance, minRadius) : minRadius;
    const double max = radius ? *radius * radiusTolerance : std::min({shape.width, shape.height, largest});
    std::optional<Fit> fit = fitInChannel(image, std::nullopt, {inside.x, inside.y}, min, max);
    for (int channel = 0; !fit && shape.channels > 1 && channel < shape.channels; ++channel)
        fit = fitInChannel(image, channel, {inside.x, inside.y}, min, max);
    if (!fit)
        return std::nullopt;
    const Point centre = pointOf(fit->centre);
    return Circle{centre.x, centre.y, static_cast<float>(fit->radius), 1};
}

CirclePolarity polarityOf(const Image& image, const Circle& circle)
{
    const auto levelAt = [&](double distance) {
        std::vector<double> levels;
        for (int ray = 0; ray < rayCount; ++ray) {
            if (const auto level =
                    brightnessAt(image, pointOf(cv::Point2d(circle.x, circle.y) + distance * directionOf(ray))))
                levels.push_back(*level);
        }
        return medianOf(std::move(levels));
    };
    const double offset = std::max(circle.radius / 4.0, 2.5);
    const double inner = levelAt(circle.radius - offset);
    const double outer = levelAt(circle.radius + offset);
    double min = std::min(inner, outer);
    double max = std::max(inner, outer);
    for (int step = -4; step <= 4; ++step) {
        const double level = levelAt(circle.radius + step * offset / 4);
        min = std::min(min, level);
        max = std::max(max, level);
    }
    constexpr double minContrastFraction = 0.7;
    if (std::abs(inner - outer) <= minContrastFraction * (max - min))
        return CirclePolarity::Neither;
    return inner > outer ? CirclePolarity::Bright : CirclePolarity::Dark;
}

} // namespace ocellus::analysis
