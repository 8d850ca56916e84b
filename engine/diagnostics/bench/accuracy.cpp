#include "engine/diagnostics/bench/accuracy.h"

#include "engine/analysis/drift.h"
#include "engine/analysis/statistics.h"
#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/diagnostics/verify/detection_tolerance.h"
#include "engine/ops/features/keypoint_table.h"
#include "engine/ops/operation.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/memory_frame_source.h"

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

namespace ocellus::bench {
namespace {

constexpr Shape sceneShape{1024, 768};
constexpr int keypointCount = 2000;

Table detect(runtime::Executor& executor, const Image& image, const std::vector<std::string>& arguments)
{
    Detections detections;
    executor.run({.source = std::make_shared<runtime::MemoryFrameSource>(std::vector{image}),
                  .frames = {0, 1},
                  .pipeline = {parseStep(ops::catalogue(), arguments)},
                  .onFrame = [&](const FrameResult& result) { detections = result.detections; }});
    return detections.tables.at(0);
}

template <typename Detection>
double errorOf(const Detection& found, const Detection& truth)
{
    return verify::distanceBetween(found, truth);
}

double errorOf(const Line& found, const Segment& truth)
{
    const auto distanceTo = [&](float x, float y) {
        return std::abs(x * std::cos(found.theta * degree) + y * std::sin(found.theta * degree) - found.rho);
    };
    return std::max(distanceTo(truth.x1, truth.y1), distanceTo(truth.x2, truth.y2));
}

/// Each ground truth item is matched to its nearest detection, so a duplicate counts as a false positive.
template <typename Found, typename Truth>
Accuracy accuracyOf(std::vector<Found> found, const std::vector<Truth>& truths, double tolerance)
{
    const std::size_t total = found.size() + truths.size();
    std::vector<double> errors;
    for (const Truth& truth : truths) {
        const auto nearest = std::ranges::min_element(found, {}, [&](const Found& any) { return errorOf(any, truth); });
        if (nearest != found.end() && errorOf(*nearest, truth) <= tolerance) {
            errors.push_back(errorOf(*nearest, truth));
            found.erase(nearest);
        }
    }
    return {2.0 * static_cast<double>(errors.size()) / static_cast<double>(total), analysis::medianOf(errors)};
}

template <typename Attempt>
Accuracy bestOf(std::initializer_list<double> firsts, std::initializer_list<double> seconds, Attempt attempt)
{
    Accuracy best;
    for (const double first : firsts) {
        for (const double second : seconds)
            best = std::ranges::max(best, attempt(first, second), {}, &Accuracy::score);
    }
    return best;
}

cv::Mat smoothed(const Image& image)
{
    cv::Mat result;
    cv::GaussianBlur(asMat(image), result, {}, 1.5);
    return result;
}

AccuracyRow scoreCircles(runtime::Executor& executor, std::string_view scene, const Image& image,
                         const std::vector<Circle>& truth)
{
    // Only OpenCV is told the range of radii.
    const auto [smallest, largest] = std::ranges::minmax(truth, {}, &Circle::radius);
    const int minRadius = cvFloor(0.7 * smallest.radius);
    const int maxRadius = cvCeil(largest.radius + 2);
    const auto with = [&](int method, double scale) {
        return [&, method, scale](double edge, double centre) {
            std::vector<cv::Vec3f> found;
            cv::HoughCircles(smoothed(image), found, method, scale, 2 * minRadius, edge, centre, minRadius, maxRadius);
            std::vector<Circle> circles(found.size());
            std::ranges::transform(found, circles.begin(), [](const cv::Vec3f& c) { return Circle{c[0], c[1], c[2]}; });
            return accuracyOf(circles, truth, 2);
        };
    };
    const Accuracy plain = bestOf({30, 60, 120}, {10, 15, 22, 30, 40}, with(cv::HOUGH_GRADIENT, 1));
    const Accuracy alternative = bestOf({100, 300}, {0.5, 0.7, 0.85}, with(cv::HOUGH_GRADIENT_ALT, 1.5));
    return {scene, "HoughCircles", accuracyOf(detect(executor, image, {"circles"}).shapesAs<Circle>(), truth, 2),
            std::ranges::max(plain, alternative, {}, &Accuracy::score)};
}

AccuracyRow scoreEllipses(runtime::Executor& executor, int seed)
{
    const std::vector<Ellipse> truth = samples::scatterEllipses(sceneShape, 60, 16, 58, 3, seed);
    const Image image = samples::drawEllipses(sceneShape, truth, seed);
    return {"ellipses", "fitEllipse", accuracyOf(detect(executor, image, {"ellipses"}).shapesAs<Ellipse>(), truth, 2),
            bestOf({70, 85, 100, 115}, {5, 20}, [&](double level, double minPoints) {
                std::vector<std::vector<cv::Point>> contours;
                cv::findContours(smoothed(image) > level, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
                std::erase_if(contours,
                              [&](const auto& contour) { return static_cast<double>(contour.size()) < minPoints; });
                std::vector<Ellipse> ellipses(contours.size());
                std::ranges::transform(contours, ellipses.begin(), [](const std::vector<cv::Point>& contour) {
                    const cv::RotatedRect box = cv::fitEllipse(contour);
                    return Ellipse::withAxes({box.center.x, box.center.y}, box.size.width / 2, box.size.height / 2,
                                             box.angle, 1);
                });
                return accuracyOf(ellipses, truth, 2);
            })};
}

/// The score is the fraction of the frames whose drift is found to within two pixels.
AccuracyRow scoreDrift(runtime::Executor& executor, int seed)
{
    constexpr Shape shape{320, 240};
    constexpr int count = 12;
    const cv::Point2f velocity(4.3F, -1.6F);
    std::vector<Image> frames(count);
    for (int i = 0; i < count; ++i) {
        const cv::Point2f centre = cv::Point2f(130, 128) + i * velocity;
        frames[i] = samples::drawSpottedSpecimen(shape, {centre.x, centre.y}, seed * count + i);
    }
    const auto accuracyOfShifts = [&](const std::function<cv::Point2f(int)>& shiftOf) {
        std::vector<double> errors;
        for (int i = 1; i < count; ++i)
            errors.push_back(cv::norm(shiftOf(i) - i * velocity));
        std::erase_if(errors, [](double error) { return error > 2; });
        return Accuracy{static_cast<double>(errors.size()) / (count - 1), analysis::medianOf(errors)};
    };

    std::vector<cv::Point2f> shifts;
    executor.run({.source = std::make_shared<runtime::MemoryFrameSource>(frames),
                  .frames = {0, count},
                  .pipeline = {parseStep(ops::catalogue(), std::vector<std::string>{"align"})},
                  .onFrame = [&](const FrameResult& result) {
                      const analysis::Drift drift = analysis::Drift::of(result).value_or(analysis::Drift());
                      shifts.emplace_back(drift.x, drift.y);
                  }});
    cv::Mat window;
    cv::createHanningWindow(window, {shape.width, shape.height}, CV_32F);
    const auto floatsOf = [&](int i) { return cv::Mat1f(asMat(frames[i])); };
    return {"drift, new texture", "phaseCorrelate", accuracyOfShifts([&](int i) { return shifts.at(i); }),
            accuracyOfShifts([&](int i) { return cv::phaseCorrelate(floatsOf(0), floatsOf(i), window); })};
}

/// A mask of the strokes. OpenCV does better on this than on Canny's output, which has two edges per stroke.
cv::Mat strokesIn(const Image& image, double level)
{
    return asMat(image) > level;
}

AccuracyRow scoreLines(runtime::Executor& executor, const Image& image, const std::vector<Segment>& truth)
{
    return {"lines", "HoughLines", accuracyOf(detect(executor, image, {"lines"}).shapesAs<Line>(), truth, 3),
            bestOf({120, 150, 175}, {100, 140, 180, 240, 320}, [&](double level, double votes) {
                std::vector<cv::Vec2f> found;
                cv::HoughLines(strokesIn(image, level), found, 1, degree / 2, static_cast<int>(votes));
                std::vector<Line> lines(found.size());
                std::ranges::transform(found, lines.begin(), [](const cv::Vec2f& line) {
                    return Line{line[0], static_cast<float>(line[1] / degree)};
                });
                return accuracyOf(lines, truth, 3);
            })};
}

AccuracyRow scoreSegments(runtime::Executor& executor, const Image& image, const std::vector<Segment>& truth)
{
    return {"segments", "HoughLinesP", accuracyOf(detect(executor, image, {"segments"}).shapesAs<Segment>(), truth, 10),
            bestOf({120, 150, 175}, {5, 20}, [&](double level, double gap) {
                std::vector<cv::Vec4f> found;
                cv::HoughLinesP(strokesIn(image, level), found, 1, degree / 4, 80, 200, gap);
                std::vector<Segment> segments(found.size());
                std::ranges::transform(found, segments.begin(), [](const cv::Vec4f& s) {
                    return Segment{s[0], s[1], s[2], s[3]};
                });
                return accuracyOf(segments, truth, 10);
            })};
}

struct KeypointSet {
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat descriptors;
};

/// Counts the mutual nearest neighbours that are within three pixels of the true position.
template <typename Describe>
Accuracy matchViews(const Image& image, const samples::Viewpoint& viewpoint, Describe describe)
{
    const KeypointSet a = describe(image);
    const KeypointSet b =
        describe(samples::withNoise(samples::renderView(image, sceneShape.size(), viewpoint), 8, 0, 1));
    std::vector<cv::DMatch> matches;
    cv::BFMatcher(cv::NORM_L2, true).match(a.descriptors, b.descriptors, matches);
    std::vector<double> errors;
    for (const cv::DMatch& match : matches) {
        const Point expected = transformPoint(viewpoint.homography(sceneShape.size()),
                                              {a.keypoints[match.queryIdx].pt.x, a.keypoints[match.queryIdx].pt.y});
        if (const double error = cv::norm(b.keypoints[match.trainIdx].pt - cv::Point2f(expected.x, expected.y));
            error <= 3)
            errors.push_back(error);
    }
    return {static_cast<double>(errors.size()), analysis::medianOf(errors)};
}

AccuracyRow scoreFeatures(runtime::Executor& executor, std::string_view scene, const Image& image,
                          const samples::Viewpoint& viewpoint)
{
    const auto ours = [&](const Image& view) {
        const Table found =
            detect(executor, view, {"features", fmt::format("max={}", keypointCount), "export-descriptors=true"});
        KeypointSet keypointSet{
            {}, cv::Mat(ops::Descriptors::of(found).values, true).reshape(1, static_cast<int>(found.size()))};
        for (const Keypoint& keypoint : found.shapesAs<Keypoint>())
            keypointSet.keypoints.emplace_back(keypoint.x, keypoint.y, keypoint.size);
        return keypointSet;
    };
    const auto sift = [](const Image& view) {
        KeypointSet keypointSet;
        cv::SIFT::create(keypointCount)
            ->detectAndCompute(asMat(view), cv::noArray(), keypointSet.keypoints, keypointSet.descriptors);
        return keypointSet;
    };
    return {scene, "SIFT", matchViews(image, viewpoint, ours), matchViews(image, viewpoint, sift)};
}

} // namespace

void measureAccuracy(runtime::Executor& executor, int seed, const std::function<void(const AccuracyRow&)>& onRow,
                     const std::stop_token& stop)
{
    const std::vector<Circle> circles = samples::scatterCircles(sceneShape, 60, 16, 58, seed);
    const std::vector<Circle> packed = samples::packCircles(sceneShape, 24, 48, seed);
    const std::vector<Circle> beads = samples::scatterCircles(sceneShape, 700, 3.5, 6, seed);
    const std::vector<Segment> strokes = samples::scatterSegments(sceneShape, 30, seed);
    const Image discs = samples::drawDroplets(sceneShape, circles, seed);
    const Image fibres = samples::drawFibres(sceneShape, strokes, seed);
    const Image leaves = samples::drawDeadLeaves(sceneShape, seed);
    const std::vector<std::function<AccuracyRow()>> rows{
        [&] { return scoreCircles(executor, "circles, clean", discs, circles); },
        [&] { return scoreCircles(executor, "circles in noise", samples::withNoise(discs, 90, 0, seed), circles); },
        [&] { return scoreCircles(executor, "circles on texture", samples::withNoise(discs, 30, 2.5, seed), circles); },
        [&] { return scoreCircles(executor, "circles behind bars", samples::withOcclusion(discs), circles); },
        [&] {
            return scoreCircles(executor, "circles, dotted", samples::drawDottedCircles(sceneShape, circles, seed),
                                circles);
        },
        [&] {
            return scoreCircles(executor, "bubbles", samples::drawBubbles(sceneShape, circles, 0.5F, seed), circles);
        },
        [&] {
            return scoreCircles(executor, "emulsion", samples::drawBubbles(sceneShape, packed, 0.88F, seed), packed);
        },
        [&] { return scoreCircles(executor, "small beads", samples::drawDroplets(sceneShape, beads, seed), beads); },
        [&] { return scoreEllipses(executor, seed); },
        [&] { return scoreDrift(executor, seed); },
        [&] { return scoreLines(executor, fibres, strokes); },
        [&] { return scoreSegments(executor, fibres, strokes); },
        [&] {
            return scoreFeatures(executor, "matches, turned", leaves, {512, 384, 40, 0.7});
        },
        [&] {
            return scoreFeatures(executor, "matches, slanted", leaves, {512, 384, 10, 1, 1.5});
        }};
    for (const auto& row : rows) {
        if (!stop.stop_requested())
            onRow(row());
    }
}

} // namespace ocellus::bench
