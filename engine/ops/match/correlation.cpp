#include "engine/ops/match/correlation.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/filter/fourier.h"
#include "engine/ops/match/thumbnail.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <numbers>

namespace ocellus::ops {
namespace {

/// The filter and a thumbnail then fit one FFT block.
constexpr int maxThumbnailSide = 255;
constexpr int minThumbnailSide = 12;

/// The blurred thumbnails are not compared this close to their edges.
constexpr int thumbnailMargin = 2;

int thumbnailFactor(Size reference, Size frame)
{
    return ceilDiv(std::max({reference.width, reference.height, frame.width, frame.height}), maxThumbnailSide);
}

/// A Tukey window. It is flat but for the outer tenths, so that objects near the edge still count.
cv::Mat1f tukeyWindow(cv::Size size)
{
    const auto taper = [](int length) {
        cv::Mat1f weights(length, 1);
        for (int i = 0; i < length; ++i) {
            const double fromEdge = std::min(10 * (std::min(i, length - 1 - i) + 0.5) / length, 1.0);
            weights(i) = static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * fromEdge));
        }
        return weights;
    };
    return taper(size.height) * taper(size.width).t();
}

/// Tapers the image, and makes its sum zero.
cv::Mat1f windowed(const cv::Mat1f& image, const cv::Mat1f& window)
{
    return cv::Mat1f(image - image.dot(window) / cv::sum(window)[0]).mul(window);
}

/// Convolution weights that respond to the thumbnail with a sharp peak. Empty if it is flat.
Matrix phaseFilterOf(const cv::Mat1f& thumbnail)
{
    // With odd sides, the filter has a centre pixel.
    const cv::Mat1f window =
        tukeyWindow({thumbnail.cols - 1 + thumbnail.cols % 2, thumbnail.rows - 1 + thumbnail.rows % 2});
    cv::Mat1f image = thumbnail(cv::Rect({}, window.size())).clone();
    cv::normalize(image, image, 0, 1, cv::NORM_MINMAX);
    cv::Mat2f spectrum;
    cv::dft(windowed(image, window), spectrum, cv::DFT_COMPLEX_OUTPUT);
    std::array<cv::Mat1f, 2> parts;
    cv::split(spectrum, parts.data());
    cv::Mat1f magnitude;
    cv::magnitude(parts[0], parts[1], magnitude);
    const double floor = 1e-3 * cv::mean(magnitude)[0];
    if (!(floor > 0))
        return {};

    // Only the reference is whitened, and not the frame as well, so the power lies between 1 and 2.
    constexpr double whitening = 1.3;
    cv::Mat1f wrapped;
    cv::copyMakeBorder(magnitude, wrapped, 1, 1, 1, 1, cv::BORDER_WRAP);
    cv::blur(wrapped, wrapped, {3, 3});
    cv::pow(wrapped(cv::Rect({1, 1}, magnitude.size())) + floor, -whitening, magnitude);
    for (cv::Mat1f& part : parts)
        part = part.mul(magnitude);
    cv::merge(parts.data(), parts.size(), spectrum);
    cv::idft(spectrum, image, cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);

    // The highest frequencies are mostly noise, or texture that changes.
    cv::sqrt(window, magnitude);
    cv::flip(windowed(blurredThumbnail(image, 1.5), magnitude), image, -1);
    return {image.rows, image.cols, {image.begin(), image.end()}};
}

/// Gauss-Newton for the shift from `fixed` to `moving`, with a free gain and offset. None if it does not converge
/// nearby.
std::optional<cv::Point2d> refinedShift(const cv::Mat1f& fixed, const cv::Mat1f& moving, cv::Point start)
{
    constexpr int maxTravel = 3;
    const auto interiorOf = [](const cv::Mat1f& image, int margin) {
        return cv::Rect(margin, margin, image.cols - 2 * margin, image.rows - 2 * margin);
    };
    const cv::Rect overlap = interiorOf(fixed, thumbnailMargin) & (interiorOf(moving, thumbnailMargin + 1) - start);
    if (std::min(overlap.width, overlap.height) < minThumbnailSide / 2)
        return std::nullopt;
    const auto centred = [](const cv::Mat1f& image) { return cv::Mat1f(image - cv::mean(image)[0]); };
    const cv::Mat1f target = centred(fixed(overlap));
    std::array<cv::Mat1f, 2> gradient;
    cv::Sobel(fixed(overlap), gradient[0], CV_32F, 1, 0, 1, 0.5);
    cv::Sobel(fixed(overlap), gradient[1], CV_32F, 0, 1, 1, 0.5);
    const std::array basis{target, centred(gradient[0]), centred(gradient[1])};
    cv::Matx33d normal;
    for (int i = 0; i < 9; ++i)
        normal.val[i] = basis.at(i / 3).dot(basis.at(i % 3));

    cv::Point2d shift = start;
    const cv::Point2d centre = cv::Point2d(overlap.tl() + overlap.br() - cv::Point(1, 1)) / 2;
    for (int iteration = 0; iteration < 30 && cv::norm(shift - cv::Point2d(start)) <= maxTravel; ++iteration) {
        cv::Mat1f warped;
        cv::getRectSubPix(moving, overlap.size(), centre + shift, warped);
        warped = centred(warped);
        // To first order, warped = gain (target - error . gradient).
        const cv::Vec3d fit =
            normal.solve(cv::Vec3d(basis[0].dot(warped), basis[1].dot(warped), basis[2].dot(warped)), cv::DECOMP_SVD);
        if (!(fit[0] > 0))
            break;
        const cv::Point2d error = cv::Point2d(-fit[1], -fit[2]) / fit[0];
        shift += error;
        if (cv::norm(error) < 1e-3)
            return shift;
    }
    return std::nullopt;
}

} // namespace

CorrelatedFrame CorrelationDownloads::in(const opencl::Downloads& downloads) const
{
    return {downloadedImage(downloads[thumbnail], size), downloadedImage(downloads[response], size)};
}

CorrelationReference::CorrelationReference(const Image& reference, Size frame)
    : factor_(thumbnailFactor(reference.shape().size(), frame)), frameThumbnail_{frame.width / factor_,
                                                                                 frame.height / factor_}
{
    if (std::min({reference.shape().width, reference.shape().height, frame.width, frame.height}) <
        minThumbnailSide * factor_)
        return;
    cv::Mat1f thumbnail = thumbnailOf(reference, factor_);
    mean_ = static_cast<float>(cv::mean(thumbnail, reference::presentIn(thumbnail))[0]);
    cv::patchNaNs(thumbnail, mean_);
    smoothed_ = blurredThumbnail(thumbnail);
    filter_ = phaseFilterOf(thumbnail);
}

int CorrelationReference::haloFor(Size reference, Size frame)
{
    return thumbnailFactor(reference, frame) + defectHalo(Defects::PixelsAndLines);
}

CorrelationDownloads CorrelationReference::record(opencl::Recorder& recorder, const opencl::DeviceImage& input) const
{
    const Shape shape{frameThumbnail_.width, frameThumbnail_.height};
    const auto thumbnail = recorder.buffer<float>(shape.pixels());
    const auto response = recorder.buffer<float>(shape.pixels());
    const opencl::Tile& tile = recorder.tile();
    const Box part{ceilDiv(tile.core.left, factor_), ceilDiv(tile.core.top, factor_),
                   std::min(ceilDiv(tile.core.right, factor_), shape.width),
                   std::min(ceilDiv(tile.core.bottom, factor_), shape.height)};
    recordThumbnail(recorder, replaceDefects(recorder, input, Defects::PixelsAndLines), tile.area, factor_, part, mean_,
                    {thumbnail.id, shape});
    recorder.endPass();
    recorder.onSharedImage([&] {
        convolveFft(recorder, {thumbnail.id, shape}, {response.id, shape}, filter_, Border::Nearest);
    });
    return {recorder.download(thumbnail, shape.pixels()), recorder.download(response, shape.pixels()), frameThumbnail_};
}

CorrelatedFrame CorrelationReference::correlateOnHost(const Image& frame) const
{
    CorrelatedFrame result{thumbnailOf(frame, factor_), {}};
    cv::patchNaNs(result.thumbnail, mean_);
    cv::Mat1d weights;
    cv::flip(cv::Mat(filter_.values).reshape(1, filter_.rows), weights, -1);
    cv::filter2D(result.thumbnail, result.response, CV_32F, weights, {-1, -1}, 0, cv::BORDER_REPLICATE);
    return result;
}

std::optional<Homography> CorrelationReference::shiftOf(const CorrelatedFrame& frame) const
{
    // The highest of a thumbnail's values of Gaussian noise is about 4.5 standard deviations above the mean.
    constexpr double minPeak = 5.5;
    constexpr double maxMismatch = 0.5;
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(frame.response, mean, deviation);
    double highest = 0;
    cv::Point peak;
    cv::minMaxLoc(frame.response, nullptr, &highest, nullptr, &peak);
    if (!(highest - mean[0] > minPeak * deviation[0]))
        return std::nullopt;
    const cv::Point start = peak - cv::Point(filter_.columns / 2, filter_.rows / 2);
    const cv::Point2d shift =
        factor_ * refinedShift(smoothed_, blurredThumbnail(frame.thumbnail), start).value_or(start);
    const Homography motion{1, 0, shift.x, 0, 1, shift.y, 0, 0, 1};
    return mismatchOf(frame, motion) <= maxMismatch ? std::optional(motion) : std::nullopt;
}

double CorrelationReference::mismatchOf(const CorrelatedFrame& frame, const Homography& motion) const
{
    const cv::Mat1f moving = blurredThumbnail(frame.thumbnail);
    cv::Mat1b interior(moving.size(), 0);
    cv::rectangle(
        interior,
        {thumbnailMargin, thumbnailMargin, moving.cols - 2 * thumbnailMargin, moving.rows - 2 * thumbnailMargin}, 1,
        cv::FILLED);
    cv::Mat1f warped;
    cv::Mat1b overlap;
    const cv::Matx33d mapping = betweenThumbnails(motion, factor_);
    cv::warpPerspective(moving, warped, mapping, smoothed_.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    cv::warpPerspective(interior, overlap, mapping, smoothed_.size(), cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
    const auto centred = [&](const cv::Mat1f& image) {
        cv::Mat1f result(image.size(), 0.0F);
        cv::subtract(image, cv::mean(image, overlap), result, overlap);
        return result;
    };
    const cv::Mat1f first = centred(smoothed_);
    const cv::Mat1f second = centred(warped);
    const double norms = cv::norm(first) * cv::norm(second);
    return norms > 0 ? 1 - first.dot(second) / norms : 1;
}

bool CorrelationReference::areAlike(const Homography& first, const Homography& second) const
{
    constexpr double resolution = 0.3;
    const auto right = static_cast<float>(factor_ * smoothed_.cols);
    const auto bottom = static_cast<float>(factor_ * smoothed_.rows);
    return std::ranges::all_of(std::array<Point, 4>{{{0, 0}, {right, 0}, {0, bottom}, {right, bottom}}},
                               [&](Point corner) {
                                   const Point a = transformPoint(first, corner);
                                   const Point b = transformPoint(second, corner);
                                   return std::hypot(a.x - b.x, a.y - b.y) <= resolution * factor_;
                               });
}

} // namespace ocellus::ops
