#include "engine/ops/rims/rims_reference.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/statistics_reference.h"
#include "kernels/hough/edge_constants.h"
#include "kernels/rims/rim_constants.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::ops::reference {
namespace {

cv::Mat1f downsampled(const cv::Mat1f& plane)
{
    const auto tapsFor = [](int side) {
        return side % 2 == 1 ? std::vector{0.05F, 0.12F, 0.205F, 0.25F, 0.205F, 0.12F, 0.05F}
                             : std::vector{0.02F, 0.075F, 0.165F, 0.24F, 0.24F, 0.165F, 0.075F, 0.02F};
    };
    const auto filtered = [&](const cv::Mat& values) {
        cv::Mat1f result;
        cv::sepFilter2D(values, result, CV_32F, tapsFor(plane.cols), tapsFor(plane.rows), {3, 3}, 0,
                        cv::BORDER_REPLICATE);
        return result;
    };
    cv::Mat1f zeroed = plane.clone();
    cv::patchNaNs(zeroed);
    const cv::Mat1f sums = filtered(zeroed);
    const cv::Mat1f weights = 1 - filtered(~presentIn(plane)) / 255;
    cv::Mat1f half((plane.rows + 1) / 2, (plane.cols + 1) / 2);
    half.forEach([&](float& value, const int* at) {
        const cv::Point pixel(2 * at[1], 2 * at[0]);
        value = weights(pixel) < 0.5 ? NAN : sums(pixel) / weights(pixel);
    });
    return half;
}

std::vector<RimLevel> buildPyramid(const Image& input, const RimSearch& search)
{
    const Image cleaned = replaceDefects(input, Defects::PixelsAndLines);
    Planes planes = blurred(planesOf(cleaned), edgeSigma);
    const GradientStats stats = gradientStatsOf(gradientsOf(planes), cleaned);
    std::vector<RimLevel> levels;
    for (const PyramidLevel& plan : pyramidFor(search, input.shape().size())) {
        if (!levels.empty())
            std::ranges::transform(planes, planes.begin(), downsampled);
        const double noise = std::ldexp(stats.noise, -static_cast<int>(levels.size()));
        levels.push_back({plan, planes, noise, stats.contrast,
                          std::max<double>(edgeToNoise * noise, rimToContrast * stats.contrast)});
    }
    return levels;
}

} // namespace

cv::Point2d rayDirection(int ray)
{
    static const auto directions = [] {
        std::array<cv::Point2f, RayCount> all;
        for (int i = 0; i < RayCount; ++i) {
            const double angle = 2 * std::numbers::pi * i / double{RayCount};
            all.at(i) = cv::Point2d(std::cos(angle), std::sin(angle));
        }
        return all;
    }();
    return directions.at(ray);
}

std::vector<Rim> findRims(const Image& input, const RimSearch& search, std::optional<Point> near)
{
    const std::vector<RimLevel> levels = buildPyramid(input, search);
    std::vector<Rim> rims;
    for (int index = 0; index < std::ssize(levels); ++index) {
        const PyramidLevel& plan = levels[index].plan;
        if (!plan.isSearched())
            continue;
        std::optional<cv::Point2d> nearOnLevel;
        if (near)
            nearOnLevel = cv::Point2d(near->x - plan.origin.x, near->y - plan.origin.y) / (1 << index);
        for (const rim_kernels::Hypothesis& hypothesis : findHypotheses(levels[index], index, search, nearOnLevel)) {
            if (const std::optional<Rim> rim = refineHypothesis(levels, hypothesis, search.model))
                rims.push_back(*rim);
        }
    }
    return rims;
}

} // namespace ocellus::ops::reference
