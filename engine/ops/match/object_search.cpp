#include "engine/ops/match/object_search.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <map>
#include <numbers>
#include <set>

namespace ocellus::ops {
namespace {

/// An inlier reprojects to within this many pixels, and its axis to within this fraction of the keypoint's.
constexpr double positionTolerance = 3;
constexpr double axisTolerance = 0.5;

/// Limits for a plausible object: the depth ratio of its corners, its anisotropy, and its scale.
constexpr double maxDepthRatio = 8;
constexpr double maxAnisotropy = 8;
constexpr double maxScale = 25;

struct Correspondence {
    cv::Point2f from, to;
    cv::Point2f fromAxis, toAxis;
};

cv::Point2f project(const cv::Matx33d& homography, cv::Point2f point)
{
    const cv::Vec3d image = homography * cv::Vec3d(point.x, point.y, 1);
    return cv::Point2d(image[0], image[1]) / image[2];
}

Homography arrayOf(const cv::Matx33d& homography)
{
    Homography values{};
    std::ranges::transform(homography.val, values.begin(), [&](double value) { return value / homography(2, 2); });
    return values;
}

/// A keypoint may match the same reference position in several views; that counts only once.
std::vector<Correspondence> correspondencesOf(std::span<const DescriptorMatch> pairs, const ReferenceFeatures& features)
{
    std::multimap<std::uint32_t, cv::Point2f> seen;
    std::vector<Correspondence> correspondences;
    for (const DescriptorMatch& pair : pairs) {
        const ReferenceFeatures::OrientedPoint& point = features.points[pair.trainIndex];
        const cv::Point2f from(point.position.x, point.position.y);
        const auto [first, stop] = seen.equal_range(pair.index);
        if (std::any_of(first, stop,
                        [&](const auto& other) { return cv::norm(other.second - from) < 2 * positionTolerance; }))
            continue;
        seen.emplace(pair.index, from);
        const Keypoint& keypoint = pair.keypoint;
        const float angle = keypoint.angle * std::numbers::pi_v<float> / 180;
        correspondences.push_back({from,
                                   {keypoint.x, keypoint.y},
                                   {point.axis.x, point.axis.y},
                                   keypoint.size * cv::Point2f(std::cos(angle), std::sin(angle))});
    }
    return correspondences;
}

bool reprojects(const Correspondence& link, const cv::Matx33d& homography)
{
    return cv::norm(project(homography, link.from) - link.to) <= positionTolerance;
}

/// Also compares size and angle, in which chance inliers rarely agree. Each position counts once in either image.
std::vector<Correspondence> inliersOf(const std::vector<Correspondence>& correspondences, const cv::Matx33d& homography)
{
    const auto spotOf = [](cv::Point2f position) {
        return std::pair(cvRound(position.x / positionTolerance), cvRound(position.y / positionTolerance));
    };
    std::set<std::pair<int, int>> fromSpots;
    std::set<std::pair<int, int>> toSpots;
    std::vector<Correspondence> inliers;
    for (const Correspondence& link : correspondences) {
        const cv::Point2f axis =
            project(homography, link.from + link.fromAxis / 2) - project(homography, link.from - link.fromAxis / 2);
        if (reprojects(link, homography) && cv::norm(axis - link.toAxis) <= axisTolerance * cv::norm(link.toAxis) &&
            fromSpots.insert(spotOf(link.from)).second && toSpots.insert(spotOf(link.to)).second)
            inliers.push_back(link);
    }
    return inliers;
}

enum class Fitting { Robust, LeastSquares };

std::optional<cv::Matx33d> fit(const std::vector<Correspondence>& correspondences, Fitting fitting)
{
    if (correspondences.size() <= 4)
        return std::nullopt;
    std::vector<cv::Point2f> from(correspondences.size());
    std::vector<cv::Point2f> to(correspondences.size());
    std::ranges::transform(correspondences, from.begin(), &Correspondence::from);
    std::ranges::transform(correspondences, to.begin(), &Correspondence::to);
    cv::UsacParams usac;
    usac.sampler = cv::SAMPLING_PROSAC;
    usac.threshold = positionTolerance;
    usac.confidence = 0.9999;
    usac.maxIterations = 20000;
    cv::Mat mask;
    const cv::Mat homography =
        fitting == Fitting::Robust ? cv::findHomography(from, to, mask, usac) : cv::findHomography(from, to);
    return homography.empty() ? std::nullopt : std::optional<cv::Matx33d>(homography);
}

/// Refits to the inliers until they stop growing, since the first estimate may fit only part of the object.
std::vector<Correspondence> refine(const std::vector<Correspondence>& correspondences, cv::Matx33d& homography)
{
    std::vector<Correspondence> inliers = inliersOf(correspondences, homography);
    for (std::size_t before = 0; inliers.size() > before;) {
        before = inliers.size();
        homography = fit(inliers, Fitting::LeastSquares).value_or(homography);
        inliers = inliersOf(correspondences, homography);
    }
    return inliers;
}

} // namespace

bool isPlausible(const Homography& homography, Size size)
{
    const cv::Matx33d h(homography.data());
    std::vector<double> depths;
    for (const cv::Point corner : {cv::Point(0, 0), {size.width, 0}, {0, size.height}, {size.width, size.height}})
        depths.push_back((h * cv::Vec3d(corner.x, corner.y, 1))[2]);
    const auto [nearest, furthest] = std::ranges::minmax(depths);

    const cv::Point2f middle = cv::Point2d(size.width, size.height) / 2;
    const cv::Point2d along = project(h, middle + cv::Point2f(1, 0)) - project(h, middle);
    const cv::Point2d down = project(h, middle + cv::Point2f(0, 1)) - project(h, middle);
    const double area = along.cross(down);
    const double anisotropyPlusInverse = (along.dot(along) + down.dot(down)) / area;
    return nearest > 0 && furthest <= maxDepthRatio * nearest && area > 1 / (maxScale * maxScale) &&
           area < maxScale * maxScale && anisotropyPlusInverse <= maxAnisotropy + 1 / maxAnisotropy;
}

std::vector<ObjectMatch> locateObjects(std::span<const DescriptorMatch> pairs, const ReferenceFeatures& features,
                                       const ObjectSearch& search)
{
    std::vector<Correspondence> correspondences = correspondencesOf(pairs, features);
    std::vector<ObjectMatch> objects;
    constexpr int maxFailures = 3;
    for (int failures = 0; failures < maxFailures && std::ssize(objects) < search.maxCount &&
                           std::ssize(correspondences) >= search.minInliers;) {
        std::optional<cv::Matx33d> homography = fit(correspondences, Fitting::Robust);
        if (!homography)
            break;
        const cv::Matx33d initial = *homography;
        const std::vector<Correspondence> inliers = refine(correspondences, *homography);
        std::erase_if(correspondences, [&](const Correspondence& link) {
            return reprojects(link, initial) || reprojects(link, *homography);
        });
        if (std::ssize(inliers) < search.minInliers || !isPlausible(arrayOf(*homography), features.size)) {
            ++failures;
            continue;
        }

        std::vector<ObjectMatch::Match> matches(inliers.size());
        std::ranges::transform(inliers, matches.begin(), [](const Correspondence& link) {
            return ObjectMatch::Match{{link.from.x, link.from.y}, {link.to.x, link.to.y}};
        });
        objects.push_back({arrayOf(*homography), std::move(matches)});

        // Other matches inside this object would only find it again, or find repeats of its own pattern.
        std::vector<cv::Point2f> outline;
        for (const Point corner : cornersOf(objects.back().homography, features.size))
            outline.emplace_back(corner.x, corner.y);
        std::erase_if(correspondences, [&](const Correspondence& link) {
            return cv::pointPolygonTest(outline, link.to, true) >= -2 * positionTolerance;
        });
    }
    std::ranges::stable_sort(objects, std::greater{}, [](const ObjectMatch& object) { return object.matches.size(); });
    return objects;
}

} // namespace ocellus::ops
