#include "engine/ops/common/reference.h"

#include "engine/data/opencv_view.h"
#include "engine/ops/filter/convolution.h"
#include "kernels/common/brightness_constants.h"
#include "kernels/hough/edge_constants.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace ocellus::ops::reference {

Planes planesOf(const Image& image)
{
    const Image floats = image.as(SampleType::Float32);
    std::vector<cv::Mat> planes;
    cv::split(asMat(floats), planes);
    return {planes.begin(), planes.end()};
}

cv::Mat1f brightnessOf(const Image& image)
{
    const Planes planes = planesOf(image);
    if (planes.size() == 1)
        return planes[0];
    if (planes.size() == 3)
        return redWeight * planes[0] + greenWeight * planes[1] + blueWeight * planes[2];
    cv::Mat1f sum = planes[0].clone();
    for (const cv::Mat1f& plane : std::span(planes).subspan(1))
        sum += plane;
    for (float& value : sum)
        value /= static_cast<float>(planes.size());
    return sum;
}

cv::Mat1b presentIn(const cv::Mat1f& plane)
{
    cv::Mat1b mask(plane.size());
    std::ranges::transform(plane, mask.begin(), [](float value) { return std::isnan(value) ? 0 : 255; });
    return mask;
}

std::pair<cv::Mat1f, cv::Mat1f> filteredWherePresent(const cv::Mat1f& plane, cv::InputArray taps)
{
    const auto filtered = [&](const cv::Mat& values) {
        cv::Mat1f result;
        cv::sepFilter2D(values, result, CV_32F, taps, taps, {-1, -1}, 0, cv::BORDER_REPLICATE);
        return result;
    };
    cv::Mat1f zeroed = plane.clone();
    cv::patchNaNs(zeroed);
    const cv::Mat1f weights = 1 - filtered(~presentIn(plane)) / 255;
    return {filtered(zeroed) / weights, weights};
}

Planes blurred(const Planes& planes, double sigma)
{
    Planes result;
    for (const cv::Mat1f& plane : planes) {
        result.push_back(
            filteredWherePresent(plane, cv::getGaussianKernel(2 * gaussianRadius(sigma) + 1, sigma, CV_32F)).first);
        result.back().setTo(NAN, ~presentIn(plane));
    }
    return result;
}

cv::Mat2f gradientsOf(const Planes& planes)
{
    cv::Mat2f strongest(planes.front().size(), cv::Vec2f());
    for (const cv::Mat1f& plane : planes) {
        cv::Mat1f alongX;
        cv::Mat1f alongY;
        cv::Sobel(plane, alongX, CV_32F, 1, 0, 3, 1.0 / 8, 0, cv::BORDER_REPLICATE);
        cv::Sobel(plane, alongY, CV_32F, 0, 1, 3, 1.0 / 8, 0, cv::BORDER_REPLICATE);
        for (int i = 0; i < static_cast<int>(plane.total()); ++i) {
            const cv::Vec2f gradient(alongX(i), alongY(i));
            if (&plane == planes.data() || cv::norm(gradient, cv::NORM_L1) > cv::norm(strongest(i), cv::NORM_L1))
                strongest(i) = gradient;
        }
    }
    return strongest;
}

cv::Mat1b peaksOf(const cv::Mat1f& votes)
{
    cv::Mat1f earlier;
    cv::Mat1f highest;
    cv::dilate(votes, earlier, cv::Matx<uchar, 3, 3>(1, 1, 1, 1, 0, 0, 0, 0, 0));
    cv::dilate(votes, highest, {});
    return (votes > earlier) & (votes == highest);
}

std::vector<EdgePoint> edgePointsOf(const cv::Mat2f& gradients, double minGradient)
{
    const cv::Rect bounds({}, gradients.size());
    std::vector<EdgePoint> edges;
    for (int i = 0; i < bounds.area(); ++i) {
        const cv::Point pixel(i % bounds.width, i / bounds.width);
        const cv::Point2d gradient(gradients(pixel)[0], gradients(pixel)[1]);
        const double magnitude = cv::norm(gradients(pixel));
        const cv::Point squarely = std::abs(gradient.x) >= std::abs(gradient.y) ? cv::Point(1, 0) : cv::Point(0, 1);
        for (const cv::Point across : {squarely, cv::Point(squarely.y, squarely.x)}) {
            if (!(magnitude > minGradient) ||
                std::abs(gradient.dot(across)) < nearlyDiagonal * std::abs(gradient.dot(squarely)) ||
                !bounds.contains(pixel - across) || !bounds.contains(pixel + across))
                continue;
            const double before = cv::norm(gradients(pixel - across));
            const double after = cv::norm(gradients(pixel + across));
            if (magnitude > before && magnitude >= after) {
                const double shift = (after - before) / (2 * (2 * magnitude - before - after));
                edges.push_back(
                    {pixel, cv::Point2d(pixel) + shift * cv::Point2d(across), gradient / magnitude, magnitude});
                break;
            }
        }
    }
    return edges;
}

} // namespace ocellus::ops::reference
