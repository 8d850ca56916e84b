#include "engine/data/detections.h"

#include <cmath>
#include <numbers>

namespace ocellus::inline data {
namespace {

template <typename Detection>
void appendList(std::optional<std::vector<Detection>>& list, std::optional<std::vector<Detection>>& more)
{
    if (!more)
        return;
    if (list)
        list->insert(list->end(), more->begin(), more->end());
    else
        list = std::move(more);
}

} // namespace

Point transformPoint(const Homography& homography, Point point)
{
    const auto row = [&](std::size_t i) {
        return homography.at(i) * point.x + homography.at(i + 1) * point.y + homography.at(i + 2);
    };
    return {static_cast<float>(row(0) / row(6)), static_cast<float>(row(3) / row(6))};
}

ObjectMatch ObjectMatch::of(const Homography& homography, std::array<int, 2> referenceSize, std::vector<Match> matches)
{
    const auto right = static_cast<float>(referenceSize[0] - 1);
    const auto bottom = static_cast<float>(referenceSize[1] - 1);
    const auto at = [&](float across, float down) {
        return transformPoint(homography, {across * right, down * bottom});
    };
    const Point middle = at(0.5, 0.5);
    const Point along{at(1, 0.5).x - at(0, 0.5).x, at(1, 0.5).y - at(0, 0.5).y};
    const Point down{at(0.5, 1).x - at(0.5, 0).x, at(0.5, 1).y - at(0.5, 0).y};
    return {middle.x,
            middle.y,
            std::atan2(along.y, along.x) * 180 / std::numbers::pi_v<float>,
            std::sqrt(std::abs(along.x * down.y - along.y * down.x) / (right * bottom)),
            static_cast<float>(matches.size()),
            homography,
            {at(0, 0), at(1, 0), at(1, 1), at(0, 1)},
            std::move(matches)};
}

void Detections::append(Detections other)
{
    // Descriptors are matched to keypoints by index, so either every keypoint has one or none has.
    if (other.keypoints && !keypoints)
        descriptors = std::move(other.descriptors);
    else if (other.keypoints && descriptors.length != other.descriptors.length)
        descriptors = {};
    else
        descriptors.values.insert(descriptors.values.end(), other.descriptors.values.begin(),
                                  other.descriptors.values.end());

    appendList(circles, other.circles);
    appendList(lines, other.lines);
    appendList(segments, other.segments);
    appendList(keypoints, other.keypoints);
    appendList(objects, other.objects);
    motion = other.motion ? other.motion : motion;
    nearMisses.insert(nearMisses.end(), other.nearMisses.begin(), other.nearMisses.end());
}

} // namespace ocellus::inline data
