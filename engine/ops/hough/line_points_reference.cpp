#include "engine/ops/hough/line_points_reference.h"

#include "engine/analysis/regions.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/common/statistics_reference.h"
#include "kernels/hough/edge_constants.h"

#include <opencv2/core.hpp>

namespace ocellus::ops::reference {
namespace {

const LinePoint* oppositeEdgeOf(const PointMap& edges, const LinePoint& edge, cv::Point across)
{
    for (int distance = 1; distance <= StrokeSearchSteps; ++distance) {
        for (const LinePoint* other :
             {edges.at(edge.pixel + distance * across), edges.at(edge.pixel - distance * across)}) {
            if (other && !other->isRidge &&
                isWithin(wrapped(edge.angle - other->angle + FullTurn / 2, FullTurn), maxStrokeEdgeAngle) &&
                std::max(edge.gradient, other->gradient) <=
                    maxStrokeEdgeRatio * std::min(edge.gradient, other->gradient))
                return std::abs(edge.normal().dot(other->position - edge.position)) <= maxStrokeWidth ? other : nullptr;
        }
    }
    return nullptr;
}

LinePoint middleOfStroke(const PointMap& edges, const LinePoint& edge, cv::Point across)
{
    const LinePoint* oppositeEdge = oppositeEdgeOf(edges, edge, across);
    const LinePoint& other = oppositeEdge ? *oppositeEdge : edge;
    const cv::Point2d middle = (edge.position + other.position) / 2 + cv::Point2d(offsetTieBreak, offsetTieBreak);
    const cv::Point nearest = middle;
    const cv::Point pixel(std::min(nearest.x, edges.size().width - 1), std::min(nearest.y, edges.size().height - 1));
    return LinePoint::quantised(pixel, middle - cv::Point2d(nearest), edge.angle + other.angleTo(edge.angle) / 2,
                                edge.gradient);
}

/// Uses the channel with the strongest curvature, from second differences smoothed along the other axis.
std::optional<LinePoint> ridgeAt(const Planes& planes, cv::Point pixel, double minGradient)
{
    const auto valueOf = [&](const cv::Mat1f& plane, cv::Point offset) -> double {
        return plane(std::clamp(pixel.y + offset.y, 0, plane.rows - 1),
                     std::clamp(pixel.x + offset.x, 0, plane.cols - 1));
    };
    const auto filtered = [&](const cv::Mat1f& plane, const cv::Vec3d& across, const cv::Vec3d& down) {
        double sum = 0;
        for (int i = 0; i < 9; ++i)
            sum += across[i % 3] * down[i / 3] * valueOf(plane, {i % 3 - 1, i / 3 - 1});
        return sum;
    };
    const cv::Vec3d smooth(0.25, 0.5, 0.25);
    const cv::Vec3d first(-0.5, 0, 0.5);
    const cv::Vec3d second(1, -2, 1);
    const auto traceOf = [&](const cv::Mat1f& plane) {
        return filtered(plane, second, smooth) + filtered(plane, smooth, second);
    };
    const cv::Mat1f& plane =
        *std::ranges::max_element(planes, {}, [&](const cv::Mat1f& any) { return std::abs(traceOf(any)); });
    const double sign = traceOf(plane) < 0 ? 1 : -1;
    const double split = -sign * (filtered(plane, second, smooth) - filtered(plane, smooth, second));
    const double mixed = -sign * 2 * filtered(plane, first, first);
    const double curvature = (std::abs(traceOf(plane)) + std::hypot(split, mixed)) / 2;
    const double angle = std::atan2(mixed, split) / 2;
    const cv::Point2d normal(std::cos(angle), std::sin(angle));
    const cv::Point2d offset =
        normal * sign * normal.dot({filtered(plane, first, smooth), filtered(plane, smooth, first)}) / curvature;
    int lower = 0;
    for (int i = 0; i < BackgroundProbes; ++i)
        lower += sign * (valueOf(plane, {}) -
                         valueOf(plane, normal * (FirstProbeDistance + i / 2 * ProbeSpacing) * (i % 2 ? 1 : -1))) >
                 ridgeHeightToCurvature * curvature;
    if (curvature > ridgeToMinGradient * minGradient &&
        std::max(std::abs(offset.x), std::abs(offset.y)) <= maxRidgeOffset && lower >= MinLowerProbes)
        return LinePoint::quantised(pixel, offset, turnOf(normal), curvature, true);
    return std::nullopt;
}

bool isBesideRidge(const PointMap& ridges, const LinePoint& edge)
{
    for (int step = -RidgeEdgeDistance; step <= RidgeEdgeDistance; ++step) {
        const LinePoint* ridge = ridges.at(edge.pixel + step * edge.across());
        if (ridge && isWithin(edge.angleTo(ridge->angle), maxStrokeEdgeAngle))
            return true;
    }
    return false;
}

PointMap findAllPoints(const Image& input)
{
    const Image cleaned = replaceDefects(input, Defects::Pixels);
    const Planes planes = blurred(planesOf(cleaned), edgeSigma);
    const cv::Mat2f gradients = gradientsOf(planes);
    const auto [noise, contrast, pixelNoise] = gradientStatsOf(gradients, cleaned);
    const double minGradient = std::max(edgeToNoise * noise, lineToContrast * contrast);
    PointMap ridges(gradients.size());
    for (int i = 0; i < gradients.size().area(); ++i) {
        if (const std::optional<LinePoint> ridge =
                ridgeAt(planes, {i % gradients.cols, i / gradients.cols}, minGradient))
            ridges.keepSteeper(*ridge);
    }

    PointMap edges = ridges;
    for (const EdgePoint& edge : edgePointsOf(gradients, minGradient))
        edges.keepSteeper(LinePoint::quantised(edge.pixel, edge.position - cv::Point2d(edge.pixel), turnOf(edge.normal),
                                               edge.gradient));
    PointMap points = ridges;
    for (const LinePoint& edge : edges.all()) {
        if (edge.gradient == 0 || edge.isRidge || isBesideRidge(ridges, edge))
            continue;
        if (isWithin(edge.angleTo(0), strokeSearchAngle))
            points.keepSteeper(middleOfStroke(edges, edge, {1, 0}));
        if (isWithin(edge.angleTo(FullTurn / 4), strokeSearchAngle))
            points.keepSteeper(middleOfStroke(edges, edge, {0, 1}));
    }
    return points;
}

} // namespace

PointMap findLinePoints(const Image& input, std::span<const Region> regions)
{
    const PointMap all = findAllPoints(input);
    PointMap inside(all.size());
    for (const LinePoint& point : all.all()) {
        if (point.gradient > 0 &&
            analysis::isInRoi(regions, {static_cast<float>(point.pixel.x), static_cast<float>(point.pixel.y)}))
            inside.keepSteeper(point);
    }
    return inside;
}

std::vector<const LinePoint*> pointsAt(const PointMap& points, const LineModel& line, int step, int radius)
{
    const int nearest = static_cast<int>(std::trunc(static_cast<float>(line.start + line.tilt * step) + 0.5));
    std::vector<const LinePoint*> near;
    for (int across = nearest - radius; across <= nearest + radius; ++across) {
        if (const LinePoint* point = points.at(line.turned(cv::Point(step, across))))
            near.push_back(point);
    }
    return near;
}

std::vector<const LinePoint*> pointsBeside(const PointMap& points, const LineModel& line, int step)
{
    const cv::Point2d position = line.positionAt(step);
    const bool isInside =
        position.x > -1 && position.y > -1 && position.x < points.size().width && position.y < points.size().height;
    return isInside ? pointsAt(points, line, step) : std::vector<const LinePoint*>();
}

bool isParallel(const LinePoint& point, const LineModel& line)
{
    return isWithin(point.angleTo(turnOf(line.normal())), maxSupportAngle);
}

Support supportOf(const PointMap& points, const LineModel& line, double band, int first, int last)
{
    Support support;
    for (int step = first; step <= last; ++step) {
        double nearest = band;
        for (const LinePoint* point : pointsBeside(points, line, step)) {
            if (line.distanceTo(point->position) < nearest && isParallel(*point, line)) {
                nearest = line.distanceTo(point->position);
                support[step] = point;
            }
        }
    }
    return support;
}

LineModel fitted(const Support& support, const LineModel& line)
{
    if (support.size() < 2)
        return line;
    cv::Matx22d normal;
    cv::Vec2d rhs;
    for (const auto& [step, point] : support) {
        const cv::Vec2d row(1, step);
        normal += row * row.t();
        rhs += line.residualOf(point->position) * row;
    }
    const cv::Vec2d change = normal.solve(rhs, cv::DECOMP_LU);
    return {line.start + change[0], line.tilt + change[1], line.isSteep};
}

} // namespace ocellus::ops::reference
