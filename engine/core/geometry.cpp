#include "engine/core/geometry.h"

#include <cmath>
#include <numbers>

namespace ocellus {
namespace {

struct Carrier {
    Mapping mapping;

    float length(float here) const { return static_cast<float>(mapping.scale * here); }
    float x(float here) const { return static_cast<float>(mapping.scale * here + mapping.x); }
    float y(float here) const { return static_cast<float>(mapping.scale * here + mapping.y); }

    Circle operator()(const Circle& circle) const
    {
        return {x(circle.x), y(circle.y), length(circle.radius), circle.score};
    }

    Line operator()(const Line& line) const
    {
        const double theta = line.theta * std::numbers::pi / 180;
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
};

} // namespace

Findings Mapping::carry(Findings findings) const
{
    if (*this != Mapping{})
        findings.forEachList([this](auto& list) { std::ranges::transform(list, list.begin(), Carrier{*this}); });
    return findings;
}

} // namespace ocellus
