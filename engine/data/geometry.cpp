#include "engine/data/geometry.h"

#include <cmath>
#include <tuple>

namespace ocellus::inline data {
namespace {

struct DetectionMapper {
    ScaleOffset mapping;

    float length(float value) const { return static_cast<float>(mapping.scale * value); }
    float x(float value) const { return static_cast<float>(mapping.scale * value + mapping.x); }
    float y(float value) const { return static_cast<float>(mapping.scale * value + mapping.y); }

    Circle operator()(const Circle& circle) const
    {
        return {x(circle.x), y(circle.y), length(circle.radius), circle.score};
    }

    Line operator()(const Line& line) const
    {
        const double theta = line.theta * degree;
        const double rho = mapping.scale * line.rho + mapping.x * std::cos(theta) + mapping.y * std::sin(theta);
        return {static_cast<float>(rho), line.theta, line.score};
    }

    Segment operator()(const Segment& segment) const
    {
        return {x(segment.x1), y(segment.y1), x(segment.x2), y(segment.y2), segment.score};
    }

    Keypoint operator()(const Keypoint& keypoint) const
    {
        return {x(keypoint.x), y(keypoint.y), length(keypoint.size), keypoint.angle, keypoint.response};
    }

    ObjectMatch operator()(ObjectMatch object) const
    {
        const auto move = [this](Point& point) { point = {x(point.x), y(point.y)}; };
        std::tie(object.x, object.y, object.scale) = std::tuple(x(object.x), y(object.y), length(object.scale));
        std::ranges::for_each(object.corners, move);
        std::ranges::for_each(object.matches, move, &ObjectMatch::Match::inFrame);
        Homography& h = object.homography;
        for (std::size_t column = 0; column < 3; ++column) {
            h.at(column) = mapping.scale * h.at(column) + mapping.x * h.at(6 + column);
            h.at(3 + column) = mapping.scale * h.at(3 + column) + mapping.y * h.at(6 + column);
        }
        return object;
    }
};

} // namespace

Circle ScaleOffset::apply(const Circle& circle) const
{
    return DetectionMapper{*this}(circle);
}

Detections ScaleOffset::apply(Detections detections) const
{
    if (*this == ScaleOffset{})
        return detections;
    const DetectionMapper mapper{*this};
    detections.forEachList([&](auto& list) { std::ranges::transform(list, list.begin(), mapper); });
    for (auto& miss : detections.nearMisses)
        std::visit([&](auto& detection) { detection = mapper(detection); }, miss);
    return detections;
}

} // namespace ocellus::inline data
