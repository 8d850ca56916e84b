#include "engine/ops/match/object_search.h"

#include "engine/ops/match/motion.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <complex>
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

/// With fewer inliers than this, a homography fits their errors and chance matches. Only a similarity is fitted then.
constexpr int minHomographyInliers = 10;

/// The inliers that a similarity needs by default, and the minimum whatever the setting.
constexpr int defaultSimilarityInliers = 5;
constexpr int minSimilarityInliers = 4;

/// If nothing else is found, a similarity that the template confirms needs only this many.
constexpr int confirmedSimilarityInliers = 3;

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

/// Also compares size and angle, in which chance inliers rarely agree.
bool isInlier(const Correspondence& link, const cv::Matx33d& homography)
{
    if (!reprojects(link, homography))
        return false;
    const cv::Point2f axis =
        project(homography, link.from + link.fromAxis / 2) - project(homography, link.from - link.fromAxis / 2);
    return cv::norm(axis - link.toAxis) <= axisTolerance * cv::norm(link.toAxis);
}

/// Each position counts once in either image.
std::vector<Correspondence> inliersOf(const std::vector<Correspondence>& correspondences, const cv::Matx33d& homography)
{
    const auto spotOf = [](cv::Point2f position) {
        return std::pair(cvRound(position.x / positionTolerance), cvRound(position.y / positionTolerance));
    };
    std::set<std::pair<int, int>> fromSpots;
    std::set<std::pair<int, int>> toSpots;
    std::vector<Correspondence> inliers;
    for (const Correspondence& link : correspondences) {
        if (isInlier(link, homography) && fromSpots.insert(spotOf(link.from)).second &&
            toSpots.insert(spotOf(link.to)).second)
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

ObjectMatch objectOf(const cv::Matx33d& homography, const std::vector<Correspondence>& inliers)
{
    std::vector<ObjectMatch::Match> matches(inliers.size());
    std::ranges::transform(inliers, matches.begin(), [](const Correspondence& link) {
        return ObjectMatch::Match{{link.from.x, link.from.y}, {link.to.x, link.to.y}};
    });
    return {arrayOf(homography), std::move(matches)};
}

std::vector<cv::Point2f> outlineOf(const ObjectMatch& object, Size reference)
{
    std::vector<cv::Point2f> outline;
    for (const Point corner : cornersOf(object.homography, reference))
        outline.emplace_back(corner.x, corner.y);
    return outline;
}

/// Other matches inside an object would only find it again, or find repeats of its own pattern.
void eraseInside(std::vector<Correspondence>& correspondences, const ObjectMatch& object, Size reference)
{
    const std::vector<cv::Point2f> outline = outlineOf(object, reference);
    std::erase_if(correspondences, [&](const Correspondence& link) {
        return cv::pointPolygonTest(outline, link.to, true) >= -2 * positionTolerance;
    });
}

/// Whether the reference's centre, under that motion, lies inside one of the objects.
bool isAlreadyFound(const Homography& motion, std::span<const ObjectMatch> objects, Size reference)
{
    const cv::Point2f centre = project(cv::Matx33d(motion.data()), cv::Point2d(reference.width, reference.height) / 2);
    return std::ranges::any_of(objects, [&](const ObjectMatch& object) {
        return cv::pointPolygonTest(outlineOf(object, reference), centre, false) > 0;
    });
}

cv::Matx33d similarityThrough(const Correspondence& first, const Correspondence& second)
{
    const auto complexOf = [](cv::Point2f point) { return std::complex<double>(point.x, point.y); };
    const std::complex turn = complexOf(second.to - first.to) / complexOf(second.from - first.from);
    const std::complex shift = complexOf(first.to) - turn * complexOf(first.from);
    return {turn.real(), -turn.imag(), shift.real(), turn.imag(), turn.real(), shift.imag(), 0, 0, 1};
}

/// A few inliers in one spot show only that a detail looks alike.
bool spansReference(const std::vector<Correspondence>& inliers, Size reference)
{
    constexpr double minAreaFraction = 0.08;
    std::vector<cv::Point2f> hull(inliers.size());
    std::ranges::transform(inliers, hull.begin(), &Correspondence::from);
    cv::convexHull(std::vector(hull), hull);
    return cv::contourArea(hull) >= minAreaFraction * reference.width * reference.height;
}

/// The similarity with the most inliers, from every two of the best matches. For an object that has few keypoints.
/// It must span the reference or, if `confirms` is given, pass that.
std::optional<ObjectMatch> bestSimilarity(const std::vector<Correspondence>& correspondences, Size reference,
                                          int minInliers, const std::function<bool(const Homography&)>& confirms = {})
{
    const std::size_t seeds = std::min<std::size_t>(correspondences.size(), 120);
    std::optional<ObjectMatch> best;
    for (std::size_t i = 0; i < seeds; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const cv::Matx33d similarity = similarityThrough(correspondences[i], correspondences[j]);
            if (!isInlier(correspondences[i], similarity) || !isInlier(correspondences[j], similarity))
                continue;
            const std::vector inliers = inliersOf(correspondences, similarity);
            if (std::ssize(inliers) < minInliers || (best && inliers.size() <= best->matches.size()))
                continue;
            ObjectMatch object = objectOf(similarity, inliers);
            object.homography = motionOf(object, Motion::Similar);
            if (isPlausible(object.homography, reference) &&
                (confirms ? confirms(object.homography) : spansReference(inliers, reference)))
                best = std::move(object);
        }
    }
    return best;
}

/// The copies that have enough inliers for a homography. Works on its own copy of the matches, since a failed attempt
/// removes some that a similarity may need.
std::vector<ObjectMatch> fitHomographies(std::vector<Correspondence> correspondences, Size reference,
                                         const ObjectSearch& search)
{
    std::vector<ObjectMatch> objects;
    constexpr int maxFailures = 3;
    const int needed = std::max(search.minInliers, minHomographyInliers);
    for (int failures = 0;
         failures < maxFailures && std::ssize(objects) < search.maxCount && std::ssize(correspondences) >= needed;) {
        std::optional<cv::Matx33d> homography = fit(correspondences, Fitting::Robust);
        if (!homography)
            break;
        const cv::Matx33d initial = *homography;
        const std::vector<Correspondence> inliers = refine(correspondences, *homography);
        std::erase_if(correspondences, [&](const Correspondence& link) {
            return reprojects(link, initial) || reprojects(link, *homography);
        });
        if (std::ssize(inliers) < needed || !isPlausible(arrayOf(*homography), reference))
            ++failures;
        else
            eraseInside(correspondences, objects.emplace_back(objectOf(*homography, inliers)), reference);
    }
    return objects;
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
                                       const ObjectSearch& search, const TemplateEvidence& evidence)
{
    std::vector<Correspondence> correspondences = correspondencesOf(pairs, features);
    std::vector<ObjectMatch> objects = fitHomographies(correspondences, features.size, search);
    for (const ObjectMatch& object : objects)
        eraseInside(correspondences, object, features.size);
    const int neededForSimilarity =
        search.minInliers > 0 ? std::max(search.minInliers, minSimilarityInliers) : defaultSimilarityInliers;
    while (std::ssize(objects) < search.maxCount) {
        const std::optional<ObjectMatch> object = bestSimilarity(correspondences, features.size, neededForSimilarity);
        if (!object)
            break;
        eraseInside(correspondences, *object, features.size);
        // The matches that another copy leaves over are mostly wrong, so a few of them need the template's support.
        const bool isBelievable = objects.empty() || !evidence.confirms || evidence.confirms(object->homography);
        if (isBelievable && !isAlreadyFound(object->homography, objects, features.size))
            objects.push_back(*object);
    }
    for (const Homography& translation : evidence.copies) {
        const cv::Matx33d homography(translation.data());
        if (std::ssize(objects) < search.maxCount && !isAlreadyFound(translation, objects, features.size))
            objects.push_back(objectOf(homography, inliersOf(correspondences, homography)));
    }
    if (objects.empty() && evidence.confirms) {
        if (std::optional object =
                bestSimilarity(correspondences, features.size, confirmedSimilarityInliers, evidence.confirms))
            objects.push_back(std::move(*object));
    }
    std::ranges::stable_sort(objects, std::greater{}, [](const ObjectMatch& object) { return object.matches.size(); });
    return objects;
}

} // namespace ocellus::ops
