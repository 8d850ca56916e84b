#include "engine/data/opencv_view.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/common/statistics_reference.h"
#include "kernels/common/defect_constants.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <numeric>

namespace ocellus::ops::reference {
namespace {

bool isPresent(const cv::Mat1f& plane, cv::Point pixel)
{
    return cv::Rect({}, plane.size()).contains(pixel) && std::isfinite(plane(pixel));
}

/// The values at those offsets that are inside the image and finite.
std::vector<float> presentAround(const cv::Mat1f& plane, cv::Point pixel, std::span<const cv::Point> offsets)
{
    std::vector<float> values;
    values.reserve(offsets.size());
    for (const cv::Point offset : offsets) {
        if (isPresent(plane, pixel + offset))
            values.push_back(plane(pixel + offset));
    }
    return values;
}

bool standsOutFrom(float value, const std::vector<float>& around)
{
    if (around.size() < 2)
        return false;
    const auto [min, max] = std::ranges::minmax(around);
    return value > max + defectToRange * (max - min) || value < min - defectToRange * (max - min);
}

/// The neighbours whose mean replaces the pixel; empty if it is not defective.
std::vector<float> replacementsOf(const cv::Mat1f& plane, cv::Point pixel, Defects defects)
{
    const std::array<cv::Point, 8> ring{{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
    std::vector<float> around = presentAround(plane, pixel, ring);
    if (!isPresent(plane, pixel))
        return around.size() >= MinNeighboursToFill ? around : std::vector<float>();
    if (standsOutFrom(plane(pixel), around))
        return around;
    for (const cv::Point across : {cv::Point(1, 0), cv::Point(0, 1)}) {
        const std::array offsets{-2 * across, -across, across, 2 * across};
        around = presentAround(plane, pixel, offsets);
        if (defects == Defects::Pixels || !standsOutFrom(plane(pixel), around))
            continue;
        int inside = 0;
        int agreeing = 0;
        for (const int steps : {-2, -1, 1, 2}) {
            const cv::Point other = pixel + steps * DefectLineStep * cv::Point(across.y, across.x);
            inside += isPresent(plane, other);
            agreeing += !isPresent(plane, other) || standsOutFrom(plane(other), presentAround(plane, other, offsets));
        }
        if (inside >= 2 && agreeing >= DefectLineVotes)
            return around;
    }
    return {};
}

} // namespace

Image replaceDefects(const Image& input, Defects defects)
{
    if (input.type() == SampleType::UInt8)
        return input;
    const IntensityRange range = intensitiesOf(brightnessOf(input)).range;
    Planes planes = planesOf(input);
    for (cv::Mat1f& plane : planes) {
        cv::Mat1f cleaned(plane.size());
        cleaned.forEach([&](float& value, const int* at) {
            const cv::Point pixel(at[1], at[0]);
            const std::vector<float> around =
                range.isInlier(plane(pixel)) ? std::vector<float>() : replacementsOf(plane, pixel, defects);
            if (around.empty()) {
                value = isPresent(plane, pixel) ? plane(pixel) : NAN;
                return;
            }
            value = std::accumulate(around.begin(), around.end(), 0.0F) / static_cast<float>(around.size());
            value = input.type() == SampleType::Float32 ? value : std::round(value);
        });
        plane = cleaned;
    }
    cv::Mat joined;
    cv::merge(planes, joined);
    return fromMat(joined).as(input.type());
}

} // namespace ocellus::ops::reference
