#include "engine/diagnostics/bench/opencv_baseline.h"

#include "engine/data/opencv_view.h"
#include "engine/opencl/device_info.h"

#include <opencv2/core/ocl.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

namespace ocellus::bench {
namespace {

void findEdges(cv::InputArray image, cv::OutputArray edges)
{
    cv::Canny(image, edges, 50, 150);
}

/// Calls `find` with the Canny edges, which stay in the same memory (host or device) as the image.
template <typename Find>
auto fromEdges(Find find)
{
    return [find, onHost = cv::Mat(), onDevice = cv::UMat()](cv::InputArray image, cv::OutputArray found) mutable {
        const cv::_InputOutputArray edges =
            image.isUMat() ? cv::_InputOutputArray(onDevice) : cv::_InputOutputArray(onHost);
        findEdges(image, edges);
        find(edges, found);
    };
}

std::optional<Timing> timeUnlessStopped(const std::function<void()>& work, const std::stop_token& stop)
{
    return timeRepeatedly([&]() -> std::optional<Clock::duration> {
        if (stop.stop_requested())
            return std::nullopt;
        const Clock::time_point start = Clock::now();
        work();
        return Clock::now() - start;
    });
}

/// Converts RGB to grey, which OpenCV's detectors need.
cv::Mat inputFrom(const Image& image)
{
    cv::Mat input = asMat(image);
    if (input.channels() == 3)
        cv::cvtColor(input, input, cv::COLOR_RGB2GRAY);
    return input;
}

} // namespace

namespace baselines {

OpenCvBaseline filter(const Matrix& weights)
{
    // OpenCV's kernel runs with 63×63 weights, and fails with 127×127.
    constexpr int widestOnOpenCl = 63;
    cv::Mat1f kernel;
    cv::Mat(weights.values).reshape(1, weights.rows).convertTo(kernel, CV_32F);
    return {"filter2D",
            [kernel](cv::InputArray image, cv::OutputArray output) {
                cv::filter2D(image, output, CV_32F, kernel, {-1, -1}, 0, cv::BORDER_REPLICATE);
            },
            weights.columns <= widestOnOpenCl};
}

OpenCvBaseline gaussian(double sigma)
{
    // GaussianBlur falls back to the CPU for floats. sepFilter2D with the same taps stays on the device.
    const cv::Mat taps = cv::getGaussianKernel(2 * cvRound(4 * sigma) + 1, sigma, CV_32F);
    return {"GaussianBlur", [sigma, taps](cv::InputArray image, cv::OutputArray output) {
                if (image.isUMat())
                    cv::sepFilter2D(image, output, CV_32F, taps, taps, {-1, -1}, 0, cv::BORDER_REPLICATE);
                else
                    cv::GaussianBlur(image, output, {}, sigma, sigma, cv::BORDER_REPLICATE);
            }};
}

OpenCvBaseline median(int radius)
{
    if (radius > 2) // OpenCV's larger windows take only 8 bits.
        return {};
    return {"medianBlur",
            [radius](cv::InputArray image, cv::OutputArray output) { cv::medianBlur(image, output, 2 * radius + 1); }};
}

OpenCvBaseline otsu()
{
    return {
        "threshold",
        [](cv::InputArray image, cv::OutputArray mask) { cv::threshold(image, mask, 0, UINT8_MAX, cv::THRESH_OTSU); },
        false};
}

OpenCvBaseline gradient()
{
    return {"Sobel, magnitude", [onHost = std::array<cv::Mat, 2>(), onDevice = std::array<cv::UMat, 2>()](
                                    cv::InputArray image, cv::OutputArray output) mutable {
                const auto run = [&](auto& parts) {
                    cv::Sobel(image, parts[0], CV_32F, 1, 0);
                    cv::Sobel(image, parts[1], CV_32F, 0, 1);
                    cv::magnitude(parts[0], parts[1], output);
                };
                image.isUMat() ? run(onDevice) : run(onHost);
            }};
}

OpenCvBaseline invert()
{
    return {"bitwise_not", [](cv::InputArray image, cv::OutputArray output) { cv::bitwise_not(image, output); }};
}

OpenCvBaseline crop(int margin)
{
    return {"copyTo", [margin](cv::InputArray image, cv::OutputArray output) {
                const cv::Rect part(margin, margin, image.cols() - margin, image.rows() - margin);
                image.isUMat() ? image.getUMat()(part).copyTo(output) : image.getMat()(part).copyTo(output);
            }};
}

OpenCvBaseline halve()
{
    return {"resize", [](cv::InputArray image, cv::OutputArray output) {
                cv::resize(image, output, {}, 0.5, 0.5, cv::INTER_AREA);
            }};
}

OpenCvBaseline add()
{
    return {"add", [](cv::InputArray image, cv::OutputArray output) { cv::add(image, image, output); }};
}

OpenCvBaseline morphology(int kind, int radius)
{

    return {"morphologyEx",
            [kind, disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1})](
                cv::InputArray image, cv::OutputArray output) {
                cv::morphologyEx(image, output, kind, disc, {-1, -1}, 1, cv::BORDER_REPLICATE);
            }};
}

OpenCvBaseline label(bool measures)
{
    if (!measures)
        return {"connectedComponents",
                [](cv::InputArray mask, cv::OutputArray labels) { cv::connectedComponents(mask, labels); }, false};
    return {"connectedComponentsWithStats",
            [](cv::InputArray mask, cv::OutputArray labels) {
                cv::Mat statistics;
                cv::Mat centroids;
                cv::connectedComponentsWithStats(mask, labels, statistics, centroids);
            },
            false};
}

OpenCvBaseline distance()
{
    return {"distanceTransform",
            [](cv::InputArray mask, cv::OutputArray distances) {
                cv::distanceTransform(mask, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
            },
            false};
}

OpenCvBaseline canny()
{
    return {"Canny", findEdges};
}

OpenCvBaseline lines()
{
    return {"Canny, HoughLines", fromEdges([](cv::InputArray edges, cv::OutputArray found) {
                cv::HoughLines(edges, found, 1, degree, cvRound(std::hypot(edges.cols(), edges.rows()) / 10));
            })};
}

OpenCvBaseline segments()
{
    return {"Canny, HoughLinesP", fromEdges([](cv::InputArray edges, cv::OutputArray found) {
                cv::HoughLinesP(edges, found, 1, degree, 50, 30, 10);
            })};
}

OpenCvBaseline circles(int minRadius, int maxRadius)
{
    return {"HoughCircles",
            [=](cv::InputArray image, cv::OutputArray found) {
                cv::HoughCircles(image, found, cv::HOUGH_GRADIENT, 1, 2 * minRadius, 100, 30, minRadius, maxRadius);
            },
            false};
}

OpenCvBaseline sift()
{
    return {"SIFT",
            [detector = cv::SIFT::create()](cv::InputArray image, cv::OutputArray descriptors) {
                std::vector<cv::KeyPoint> keypoints;
                detector->detectAndCompute(image, cv::noArray(), keypoints, descriptors);
            },
            false};
}

OpenCvBaseline twoNearest()
{
    // BFMatcher's OpenCL kernel does not accept a submatrix, so the halves are copied once.
    return {"BFMatcher", [queries = cv::UMat(), trainDescriptors = cv::UMat()](cv::InputArray rows,
                                                                               cv::OutputArray /*unused*/) mutable {
                const int half = rows.rows() / 2;
                if (rows.isUMat() && queries.empty()) {
                    queries = rows.getUMat().rowRange(0, half).clone();
                    trainDescriptors = rows.getUMat().rowRange(half, 2 * half).clone();
                }
                std::vector<std::vector<cv::DMatch>> matches;
                if (rows.isUMat())
                    cv::BFMatcher().knnMatch(queries, trainDescriptors, matches, 2);
                else
                    cv::BFMatcher().knnMatch(rows.getMat().rowRange(0, half), rows.getMat().rowRange(half, 2 * half),
                                             matches, 2);
            }};
}

} // namespace baselines

std::string openCvVersion()
{
    return cv::getVersionString();
}

std::optional<Timing> timeOnCpu(const OpenCvBaseline& baseline, const Image& image, const std::stop_token& stop)
try {
    const cv::Mat input = inputFrom(image);
    cv::Mat output;
    cv::ocl::setUseOpenCL(false);
    return timeUnlessStopped([&] { baseline.run(input, output); }, stop);
} catch (const cv::Exception&) {
    return std::nullopt; // OpenCV does not support this image type.
}

std::optional<Timing> timeOnOpenCl(const OpenCvBaseline& baseline, const Image& image, const opencl::DeviceInfo& device,
                                   const std::stop_token& stop)
try {
    if (!baseline.hasOpenCl)
        return std::nullopt;
    const cv::ocl::Context context = cv::ocl::Context::create(device.platform + ":ALL:" + device.name);
    if (context.empty())
        return std::nullopt;
    const cv::ocl::OpenCLExecutionContextScope scope(
        cv::ocl::OpenCLExecutionContext::create(context, context.device(0)));
    cv::ocl::setUseOpenCL(true);
    cv::UMat input;
    cv::UMat output;
    inputFrom(image).copyTo(input);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): its buffers must be released before the context
    const OpenCvBaseline copy = baseline;
    return timeUnlessStopped(
        [&] {
            copy.run(input, output);
            cv::ocl::finish();
        },
        stop);
} catch (const cv::Exception&) {
    return std::nullopt;
}

} // namespace ocellus::bench
