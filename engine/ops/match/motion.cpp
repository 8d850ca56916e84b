#include "engine/ops/match/motion.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace ocellus::ops {
namespace {

cv::Vec2d vectorOf(Point point)
{
    return {point.x, point.y};
}

/// Least-squares fit. Each of these models maps the centroid of one point set to that of the other.
Homography fitLinear(const std::vector<ObjectMatch::Match>& matches, Motion motion)
{
    cv::Vec2d from;
    cv::Vec2d to;
    for (const ObjectMatch::Match& match : matches) {
        from += vectorOf(match.inReference) / static_cast<double>(matches.size());
        to += vectorOf(match.inFrame) / static_cast<double>(matches.size());
    }
    cv::Matx22d spread;
    cv::Matx22d joint;
    for (const ObjectMatch::Match& match : matches) {
        const cv::Vec2d offset = vectorOf(match.inReference) - from;
        spread += offset * offset.t();
        joint += (vectorOf(match.inFrame) - to) * offset.t();
    }

    const cv::Vec2d turn(joint(0, 0) + joint(1, 1), joint(1, 0) - joint(0, 1));
    const cv::Matx22d rotated(turn[0], -turn[1], turn[1], turn[0]);
    cv::Matx22d linear = cv::Matx22d::eye();
    if (motion == Motion::Affine)
        linear = joint * spread.inv();
    else if (motion != Motion::Shift)
        linear = rotated * (1 / (motion == Motion::Rigid ? cv::norm(turn) : cv::trace(spread)));
    const cv::Vec2d shift = to - linear * from;
    return {linear(0, 0), linear(0, 1), shift[0], linear(1, 0), linear(1, 1), shift[1], 0, 0, 1};
}

double costOf(const ObjectMatch& object, Motion motion)
{
    const Homography homography = motionOf(object, motion);
    const double numbers = 2 * static_cast<double>(object.matches.size());
    // A floor on the keypoints' position error, however well a few of them happen to agree.
    constexpr double finestError = 0.02;
    double squares = numbers * finestError * finestError;
    for (const ObjectMatch::Match& match : object.matches)
        squares +=
            cv::norm(vectorOf(transformPoint(homography, match.inReference)) - vectorOf(match.inFrame), cv::NORM_L2SQR);
    constexpr std::array degreesOfFreedom{0, 2, 3, 4, 6, 8};
    return numbers * std::log(squares) + degreesOfFreedom.at(static_cast<std::size_t>(motion)) * std::log(numbers);
}

} // namespace

Motion simplestMotionOf(const ObjectMatch& object)
{
    return std::ranges::min({Motion::Shift, Motion::Rigid, Motion::Similar, Motion::Affine, Motion::Perspective}, {},
                            [&](Motion kind) { return costOf(object, kind); });
}

Homography motionOf(const ObjectMatch& object, Motion motion)
{
    return motion == Motion::Perspective ? object.homography : fitLinear(object.matches, motion);
}

} // namespace ocellus::ops
