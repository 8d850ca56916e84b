#include "engine/ops/match/reference_features.h"

#include "engine/base/error.h"
#include "engine/data/opencv_view.h"
#include "engine/ops/common/reference.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace ocellus::ops {
namespace {

constexpr int maxKeypoints = 3000;

/// A descriptor tolerates a tilt factor of about 1.5, so these cover viewing angles up to about 75°.
struct Tilt {
    double tiltFactor;
    int directions;
};
constexpr std::array<Tilt, 2> simulatedTilts{{{1.7, 4}, {2.9, 7}}};

/// The smallest filter needs some pixels, so a small reference is also simulated at twice its size. A large one is
/// scaled down for the tilted views.
constexpr int smallSide = 300;
constexpr double maxTiltedPixels = 1e6;

struct View {
    Image image;
    cv::Matx23d toReference;
    double tiltFactor;
};

/// Keypoints are not found near an image's edge, which is most of a tiny reference. So its edge is replicated.
View frontalView(const Image& reference, Padding padding)
{
    const Shape shape = reference.shape();
    constexpr int tinySide = 128;
    constexpr int margin = 48;
    if (padding == Padding::None || std::min(shape.width, shape.height) >= tinySide)
        return {reference, cv::Matx23d::eye(), 1};
    cv::Mat padded;
    cv::copyMakeBorder(asMat(reference), padded, margin, margin, margin, margin,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    return {fromMat(padded), {1, 0, -margin, 0, 1, -margin}, 1};
}

View tiltedView(const cv::Mat1f& grey, double zoom, double tiltFactor, double angle)
{
    cv::Matx23d rotation = cv::getRotationMatrix2D({}, angle, std::max(zoom, 1.0));
    std::vector<cv::Point2f> corners{
        {0, 0}, cv::Point(grey.cols - 1, 0), cv::Point(0, grey.rows - 1), cv::Point(grey.cols - 1, grey.rows - 1)};
    cv::transform(corners, corners, rotation);
    const cv::Rect bounds = cv::boundingRect(corners);
    rotation(0, 2) -= bounds.x;
    rotation(1, 2) -= bounds.y;
    cv::Mat rotated;
    cv::warpAffine(grey, rotated, rotation, bounds.size(), cv::INTER_CUBIC);

    const cv::Size2d shrink(std::min(zoom, 1.0) / tiltFactor, std::min(zoom, 1.0));
    const cv::Size size(std::max(cvRound(bounds.width * shrink.width), 1),
                        std::max(cvRound(bounds.height * shrink.height), 1));
    cv::resize(rotated, rotated, size, 0, 0, cv::INTER_AREA);
    const cv::Size2d span(1.0 * bounds.width / size.width, 1.0 * bounds.height / size.height);
    cv::invertAffineTransform(rotation, rotation);
    return {fromMat(rotated),
            rotation * cv::Matx33d(span.width, 0, (span.width - 1) / 2, 0, span.height, (span.height - 1) / 2, 0, 0, 1),
            tiltFactor};
}

void addPoints(ReferenceFeatures& features, const View& view, const Detections& found)
{
    const std::vector<Keypoint> keypoints = found.tables.front().shapesAs<Keypoint>();
    const Descriptors descriptors = Descriptors::of(found.tables.front());
    const std::size_t length = features.descriptors.length = std::max(descriptors.length, features.descriptors.length);
    const auto maxPoints = static_cast<std::size_t>(maxKeypoints / view.tiltFactor) + features.points.size();
    for (std::size_t i = 0; i < keypoints.size() && features.points.size() < maxPoints; ++i) {
        const Keypoint& keypoint = keypoints[i];
        const double angle = keypoint.angle * degree;
        const cv::Vec2f position = view.toReference * cv::Vec3d(keypoint.x, keypoint.y, 1);
        const cv::Vec2f axis = view.toReference * cv::Vec3d(std::cos(angle), std::sin(angle), 0) * keypoint.size;
        if (!cv::Rect(0, 0, features.size.width, features.size.height).contains(cv::Point2f(position)))
            continue;
        features.points.push_back({{position[0], position[1]}, {axis[0], axis[1]}});
        std::ranges::copy(std::span(descriptors.values).subspan(i * length, length),
                          std::back_inserter(features.descriptors.values));
    }
    features.viewStarts.push_back(static_cast<std::uint32_t>(features.points.size()));
}

} // namespace

ReferencePreparation prepareReference(const Image& reference, DescriptorKind descriptor, Tilts tilts, Padding padding)
{
    std::vector<View> views{frontalView(reference, padding)};
    const Size size = reference.shape().size();
    // Subtract the mean, so that the zeros in the corners of a rotated view match it.
    cv::Mat1f grey = reference::brightnessOf(reference);
    grey -= cv::mean(grey);
    const bool isSmall =
        std::min(size.width, size.height) < smallSide && std::max(size.width, size.height) < 4 * smallSide;
    if (isSmall && tilts == Tilts::Simulated)
        views.push_back(tiltedView(grey, 2, 1, 0));
    const double zoom = isSmall ? std::numbers::sqrt2
                                : std::min(1.0, std::sqrt(2 * maxTiltedPixels) / std::hypot(size.width, size.height));
    for (const auto [tiltFactor, directions] : simulatedTilts) {
        for (int i = 0; tilts == Tilts::Simulated && i < directions; ++i)
            views.push_back(tiltedView(grey, zoom, tiltFactor, 180.0 * i / directions));
    }

    ReferencePreparation preparation{parseStep(
        catalogue(), std::vector<std::string>{
                         "features", "threshold=0", "export-descriptors=true", fmt::format("max={}", maxKeypoints),
                         fmt::format("descriptor={}", descriptorNames.at(static_cast<std::size_t>(descriptor)))})};
    for (View& view : views)
        preparation.views.push_back(std::exchange(view.image, {}));
    preparation.buildFeatures = [size, views](std::span<const Detections> found) {
        auto features = std::make_shared<ReferenceFeatures>(ReferenceFeatures{.size = size, .viewStarts = {0}});
        for (std::size_t i = 0; i < views.size(); ++i)
            addPoints(*features, views[i], found[i]);
        return features;
    };
    return preparation;
}

} // namespace ocellus::ops
