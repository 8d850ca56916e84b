#include "engine/ops/match/template_matcher.h"

#include "engine/data/opencv_view.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/filter/fourier.h"
#include "engine/ops/match/thumbnail.h"
#include "kernels/match/match_constants.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::ops {
namespace {

// A reference is shrunk by a power of two, until its long side is at most usualLongSide or its short side would fall
// below usualShortSide.
constexpr int usualLongSide = 48;
constexpr int usualShortSide = 12;
constexpr int minTemplateSide = 7;
constexpr int maxTemplateSide = 255;

/// A larger reference would widen the halo beyond that of the keypoints.
constexpr int maxTemplateReferenceSide = 720;

/// Hides the aliasing that shrinking leaves.
constexpr double templateSigma = 1;

/// More peaks than this are a texture, and not copies of one object.
constexpr std::size_t maxTemplateCopies = 200;

/// Rounding alone makes mismatches of up to this size, so they cannot tell two peaks apart.
constexpr float minMismatch = 0.002F;

constexpr std::size_t maxDownloadedPixels = 1 << 20;

/// None if the reference is too narrow or too large.
std::optional<int> templateFactorOf(Size reference)
{
    const auto [shortSide, longSide] = std::minmax(reference.width, reference.height);
    int factor = 1;
    while (longSide > usualLongSide * factor && shortSide >= 2 * usualShortSide * factor)
        factor *= 2;
    const bool isUsable =
        shortSide >= minTemplateSide && longSide <= std::min(maxTemplateSide * factor, maxTemplateReferenceSide);
    return isUsable ? std::optional(factor) : std::nullopt;
}

/// Sums over the template without its outermost pixels, which have no central difference.
SeparableWeights windowOf(const Matrix& filter)
{
    return {Matrix::filled(filter.rows - 2, 1, 1), Matrix::filled(1, filter.columns - 2, 1)};
}

std::array<cv::Mat1f, 2> centralDifferencesOf(const cv::Mat1f& image, cv::BorderTypes border)
{
    std::array<cv::Mat1f, 2> differences;
    cv::Sobel(image, differences[0], CV_32F, 1, 0, 1, 1, 0, border);
    cv::Sobel(image, differences[1], CV_32F, 0, 1, 1, 1, 0, border);
    return differences;
}

/// Whether the gradients nearly all point one way: the structure tensor's eigenvalues differ more than tenfold.
bool isStraightEdge(const std::array<cv::Mat1f, 2>& gradients)
{
    constexpr double maxEigenvalueRatio = 10;
    const auto& [across, down] = gradients;
    cv::Vec2d eigenvalues;
    cv::eigen(cv::Matx22d(across.dot(across), across.dot(down), across.dot(down), down.dot(down)), eigenvalues);
    return eigenvalues[0] > maxEigenvalueRatio * eigenvalues[1];
}

float vertexOf(float before, float peak, float after)
{
    const float curvature = before - 2 * peak + after;
    return curvature < 0 ? 0.5F * (before - after) / curvature : 0;
}

} // namespace

TemplateResponse TemplateDownloads::in(const opencl::Downloads& downloads) const
{
    TemplateResponse response{{downloads[peaks].begin(), downloads[peaks].end()}};
    if (thumbnail)
        response.thumbnail = downloadedImage(downloads[*thumbnail], thumbnailSize);
    return response;
}

TemplateMatcher::TemplateMatcher(int factor, cv::Mat1f kernel, bool isEdge)
    : factor_(factor), isEdge_(isEdge),
      kernel_(std::move(kernel)), filter_{kernel_.rows, kernel_.cols, {kernel_.begin(), kernel_.end()}}
{
    std::ranges::reverse(filter_.values);
}

std::optional<TemplateMatcher> TemplateMatcher::of(const Image& reference, Size frame)
{
    const Size size = reference.shape().size();
    const std::optional<int> factor = templateFactorOf(size);
    if (!factor || size.width > frame.width || size.height > frame.height)
        return std::nullopt;
    const cv::Mat1f thumbnail = blurredThumbnail(thumbnailOf(reference, *factor), templateSigma);

    // With odd sides, the filter has a centre pixel.
    const cv::Rect interior(1, 1, ((thumbnail.cols - 1) | 1) - 2, ((thumbnail.rows - 1) | 1) - 2);
    std::array<cv::Mat1f, 2> gradients = centralDifferencesOf(thumbnail, cv::BORDER_REPLICATE);
    for (cv::Mat1f& gradient : gradients) {
        cv::copyMakeBorder(gradient(interior).clone(), gradient, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
        cv::patchNaNs(gradient);
    }
    const double norm = std::hypot(cv::norm(gradients[0]), cv::norm(gradients[1]));
    if (!(norm > flatWindowRatio * std::abs(cv::mean(thumbnail, reference::presentIn(thumbnail))[0])))
        return std::nullopt;

    // Summing by parts moves the frame's differences onto the template.
    return TemplateMatcher(*factor,
                           (centralDifferencesOf(gradients[0], cv::BORDER_CONSTANT)[0] +
                            centralDifferencesOf(gradients[1], cv::BORDER_CONSTANT)[1]) /
                               -norm,
                           isStraightEdge(gradients));
}

Footprint TemplateMatcher::footprintFor(Size reference)
{
    const std::optional<int> factor = templateFactorOf(reference);
    if (!factor)
        return {};
    const int halo = std::max(reference.width, reference.height) / 2 + *factor * (gaussianRadius(templateSigma) + 2);
    return Footprint::around(defectHalo(Defects::PixelsAndLines) + halo, *factor);
}

TemplateDownloads TemplateMatcher::record(opencl::Recorder& recorder, const opencl::DeviceImage& input) const
{
    const auto shrunk = [this](const Box& box) {
        return Box{box.left / factor_, box.top / factor_, box.right / factor_, box.bottom / factor_};
    };
    const opencl::Tile& full = recorder.tile();
    const opencl::Tile tile{shrunk(Box::of(full.imageSize)).size(), shrunk(full.area), shrunk(full.core),
                            shrunk(Box::of(full.step)).size(), full.isWholeImage};
    const auto newImage = [&] { return recorder.image({tile.area.width(), tile.area.height()}); };
    const opencl::DeviceImage clean = replaceDefects(recorder, input, Defects::PixelsAndLines);
    const opencl::DeviceImage scratch = newImage();
    const opencl::DeviceImage blurred = newImage();
    const opencl::DeviceImage energies = newImage();
    const opencl::DeviceImage responses = newImage();
    recordThumbnail(recorder, clean, Box::of(clean.shape.size()), factor_, Box::of(tile.area.size()), NAN, scratch);
    convolve(recorder, scratch, blurred, gaussianFactors(templateSigma), Border::Nearest, WeightsSize::Fixed);
    if (isFftFaster(tile, {filter_.columns, filter_.rows}))
        convolveFft(recorder, blurred, responses, filter_, Border::Nearest);
    else
        convolve(recorder, blurred, responses, filter_, Border::Nearest);

    const opencl::Program program = recorder.program("match/template.cl");
    const opencl::Grid grid = program.plane(tile.area.width(), tile.area.height());
    constexpr std::size_t usualPixelsPerPeak = 256;
    const auto peaks = recorder.list<TemplatePeak>(recorder.capacityForOneIn(usualPixelsPerPeak * factor_ * factor_));
    recorder.launch(program, "squareGradients", grid, blurred, tile.area, scratch);
    convolve(recorder, scratch, energies, windowOf(filter_), Border::Nearest);
    recorder.launch(program, "normaliseResponses", grid, blurred, energies, tile.area, responses);
    recorder.launchReduction(program, "findTemplatePeaks", grid, responses, tile.area, tile.core, recorder.counts(),
                             peaks);

    TemplateDownloads downloads{recorder.download(peaks), std::nullopt, tile.imageSize};
    if (const Shape shape{tile.imageSize.width, tile.imageSize.height}; shape.pixels() <= maxDownloadedPixels) {
        const auto whole = recorder.buffer<float>(shape.pixels());
        recordThumbnail(recorder, clean, full.area, factor_, tile.core, NAN, {whole.id, shape});
        downloads.thumbnail = recorder.download(whole, shape.pixels());
    }
    return downloads;
}

TemplateResponse TemplateMatcher::respondOnHost(const Image& frame) const
{
    const auto convolved = [](const cv::Mat1f& image, const Matrix& weights) {
        return cv::Mat1f(asMat(reference::convolve(fromMat(image), weights, Border::Nearest)).clone());
    };
    const cv::Mat1f thumbnail = thumbnailOf(frame, factor_);
    const cv::Mat1f blurred = blurredThumbnail(thumbnail, templateSigma);
    const auto [across, down] = centralDifferencesOf(blurred, cv::BORDER_REPLICATE);
    const SeparableWeights window = windowOf(filter_);
    cv::Mat1f norms;
    cv::sqrt(convolved(convolved(across.mul(across) + down.mul(down), window.row), window.column), norms);
    cv::Mat1f correlations(convolved(blurred, filter_) / norms);
    correlations.setTo(0, ~(norms > flatWindowRatio * cv::abs(blurred)));
    cv::patchNaNs(correlations);

    const cv::Mat1b isPeak = reference::peaksOf(correlations);
    std::vector<TemplatePeak> peaks;
    // The first row and column are never peaks, since they equal their replicated neighbours.
    for (int y = 1; y < correlations.rows; ++y) {
        for (int x = 1; x < correlations.cols; ++x) {
            const float peak = correlations(y, x);
            if (!isPeak(y, x) || !(peak > minListedCorrelation))
                continue;
            const float right = correlations(y, std::min(x + 1, correlations.cols - 1));
            const float below = correlations(std::min(y + 1, correlations.rows - 1), x);
            peaks.push_back({static_cast<float>(x) + vertexOf(correlations(y, x - 1), peak, right),
                             static_cast<float>(y) + vertexOf(correlations(y - 1, x), peak, below), peak});
        }
    }
    return {peaks, thumbnail.total() <= maxDownloadedPixels ? thumbnail : cv::Mat1f()};
}

std::vector<Homography> TemplateMatcher::copiesAmong(std::span<const TemplatePeak> peaks) const
{
    std::vector<TemplatePeak> best(std::min(peaks.size(), maxTemplateCopies + 1));
    const auto keyOf = [](const TemplatePeak& peak) { return std::tuple(-peak.correlation, peak.y, peak.x); };
    std::ranges::partial_sort_copy(peaks, best, {}, keyOf, keyOf);

    const Point centre{static_cast<float>(filter_.columns - 1) / 2, static_cast<float>(filter_.rows - 1) / 2};
    std::vector<Homography> copies;
    std::size_t distinct = 0;
    for (std::size_t i = 0; i < std::min(best.size(), maxTemplateCopies); ++i) {
        const TemplatePeak& peak = best[i];
        const auto overlaps = [&](const TemplatePeak& other) {
            return std::abs(other.x - peak.x) < centre.x && std::abs(other.y - peak.y) < centre.y;
        };
        if (peak.correlation < minTemplateCorrelation || std::ranges::any_of(std::span(best).first(i), overlaps))
            break;
        copies.push_back(
            {1, 0, factor_ * double{peak.x - centre.x}, 0, 1, factor_ * double{peak.y - centre.y}, 0, 0, 1});
        const float next = i + 1 < best.size() ? best[i + 1].correlation : minListedCorrelation;
        if (std::max(1 - peak.correlation, minMismatch) < maxMismatchRatio * (1 - next))
            distinct = copies.size();
    }
    copies.resize(distinct);
    return copies;
}

bool TemplateMatcher::confirms(const cv::Mat1f& thumbnail, const Homography& motion) const
{
    if (isEdge_)
        return false;
    cv::Mat1f window;
    cv::warpPerspective(thumbnail, window, betweenThumbnails(motion, factor_), kernel_.size(),
                        cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    window = blurredThumbnail(window, templateSigma);
    const auto [across, down] = centralDifferencesOf(window, cv::BORDER_REPLICATE);
    const cv::Rect interior(1, 1, window.cols - 2, window.rows - 2);
    const double norm = std::hypot(cv::norm(across(interior)), cv::norm(down(interior)));
    return norm > flatWindowRatio * std::abs(cv::mean(window)[0]) &&
           window.dot(kernel_) >= minTemplateCorrelation * norm;
}

} // namespace ocellus::ops
