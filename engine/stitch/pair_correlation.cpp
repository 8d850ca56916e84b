#include "engine/stitch/pair_correlation.h"

#include "engine/data/opencv_view.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::stitch {
namespace {

/// Details are stored in bytes.
constexpr double detailGain = 24, detailZero = 128;

/// Evens out the contrast, so that one bright object does not decide a match.
cv::Mat1f normalised(const cv::Mat1f& detail, const cv::Mat1b& isFixed)
{
    constexpr int window = 15;
    cv::Mat1f kept = detail.clone();
    kept.setTo(0, isFixed);
    cv::Mat1f power;
    cv::blur(kept.mul(kept), power, {window, window});
    cv::sqrt(cv::max(power, 0) + (cv::mean(power)[0] + FLT_MIN), power);
    return kept / power;
}

/// Element (y, x) is for `second` lying at (x, y) in `first`, modulo its size. The spectrum is whitened only halfway,
/// since the highest frequencies are noise (Kuglin and Hines, 1975).
cv::Mat1f phaseCorrelation(const cv::Mat1f& first, const cv::Mat1f& second)
{
    const cv::Size size(cv::getOptimalDFTSize(first.cols + second.cols),
                        cv::getOptimalDFTSize(first.rows + second.rows));
    const auto spectrumOf = [size](const cv::Mat1f& image) {
        cv::Mat padded = cv::Mat1f::zeros(size);
        image.copyTo(padded(cv::Rect({}, image.size())));
        cv::dft(padded, padded, cv::DFT_COMPLEX_OUTPUT, image.rows);
        return padded;
    };
    cv::Mat product;
    cv::mulSpectrums(spectrumOf(first), spectrumOf(second), product, 0, true);
    for (cv::Vec2f& value : std::span(product.ptr<cv::Vec2f>(), product.total()))
        value *= 1 / std::sqrt(std::sqrt(value.dot(value)) + FLT_MIN);
    cv::Mat1f response;
    cv::idft(product, response, cv::DFT_REAL_OUTPUT);
    return response;
}

/// Element (y, x) is for the shift (x, y) - second.size(). It is divided by what chance gives for so large an overlap,
/// and is 0 for a tiny one.
cv::Mat1f shiftScoresOf(const cv::Mat1f& first, const cv::Mat1f& second)
{
    constexpr int minSide = 6;
    constexpr int minArea = 400;
    const cv::Mat1f response = phaseCorrelation(first, second);
    cv::Mat1f scores(first.size() + second.size(), 0.0F);
    for (int y = minSide - second.rows; y <= first.rows - minSide; ++y) {
        const int rows = std::min(first.rows, y + second.rows) - std::max(y, 0);
        const float* row = response[y < 0 ? y + response.rows : y];
        for (int x = minSide - second.cols; x <= first.cols - minSide; ++x) {
            if (const int area = rows * (std::min(first.cols, x + second.cols) - std::max(x, 0)); area >= minArea)
                scores(y + second.rows, x + second.cols) =
                    row[x < 0 ? x + response.cols : x] / std::sqrt(static_cast<float>(area));
        }
    }
    return scores;
}

/// The highest score within `allowed`, unless it is within the noise, or a repeating pattern gives it a rival.
std::optional<cv::Point> clearPeakOf(const cv::Mat1f& scores, const cv::Rect& allowed)
{
    constexpr double minSigmas = 6;
    constexpr double maxRival = 0.8;
    constexpr int peakRadius = 3;
    double height = 0;
    cv::Point peak;
    if (allowed.empty())
        return std::nullopt;
    cv::minMaxLoc(scores(allowed), nullptr, &height, nullptr, &peak);
    peak += allowed.tl();
    cv::Mat1f around;
    cv::dilate(scores, around, {});
    const cv::Mat1b isRival = scores >= around;
    isRival(cv::Rect(peak.x - peakRadius, peak.y - peakRadius, 2 * peakRadius + 1, 2 * peakRadius + 1) &
            cv::Rect({}, scores.size())) = 0;
    double rival = 0;
    cv::minMaxLoc(scores, nullptr, &rival, nullptr, nullptr, isRival);
    const double sigma = cv::norm(scores) / std::sqrt(std::max(cv::countNonZero(scores), 1));
    return height > minSigmas * sigma && rival < maxRival * height && scores(peak) >= around(peak) ? std::optional(peak)
                                                                                                   : std::nullopt;
}

/// The effective number of cells that carry the products.
double spreadOf(const cv::Mat1f& products)
{
    constexpr int cell = 12;
    cv::Mat1f cells;
    cv::resize(products, cells, {ceilDiv(products.cols, cell), ceilDiv(products.rows, cell)}, 0, 0, cv::INTER_AREA);
    return std::pow(std::max(cv::sum(cells)[0], 0.0), 2) / (cells.dot(cells) + DBL_MIN);
}

/// The part of limited size in which the tiles agree most.
cv::Rect bestWindowOf(const cv::Mat1f& products, int binning)
{
    constexpr int maxPixels = 384;
    const int side = std::max(maxPixels / binning, 32);
    const cv::Size size(std::min(products.cols, side), std::min(products.rows, side));
    cv::Mat1f sums;
    cv::boxFilter(products, sums, -1, size, {0, 0});
    cv::Point best;
    cv::minMaxLoc(sums(cv::Rect({}, products.size() - size + cv::Size(1, 1))), nullptr, nullptr, nullptr, &best);
    return {best, size};
}

std::array<cv::Mat1f, 2> gradientsOf(const cv::Mat1f& image)
{
    std::array<cv::Mat1f, 2> gradients;
    cv::Sobel(image, gradients[0], CV_32F, 1, 0, 1, 0.5);
    cv::Sobel(image, gradients[1], CV_32F, 0, 1, 1, 0.5);
    return gradients;
}

} // namespace

PairCorrelator::PairCorrelator(TileSet& set, cv::Mat1b isFixed)
    : set_(set), isFixed_(std::move(isFixed)), details_(set.count())
{
    set.forEach(set.count(), [&](int tile) {
        if (set.tiles[tile].planes.empty())
            return;
        cv::Mat1b bytes;
        normalised(detailOf(brightnessOf(set.store.read(set.tiles[tile].thumbnail))), isFixed_)
            .convertTo(bytes, CV_8U, detailGain, detailZero);
        details_[tile] = set.store.add(fromMat(bytes));
    });
}

cv::Mat1f PairCorrelator::detailIn(int tile, const cv::Rect& part) const
{
    const Image bytes = set_.store.read(details_[tile], boxOf(part));
    cv::Mat1f detail;
    asMat(bytes).convertTo(detail, CV_32F, 1, -detailZero);
    return detail;
}

std::optional<Link> PairCorrelator::measure(const Candidate& candidate, int radius) const
{
    const cv::Size size = set_.thumbnailSize();
    const auto reachableIn = [&](cv::Point offset) {
        return cv::Rect({}, size) &
               cv::Rect(offset - cv::Point(radius, radius), size + cv::Size(2 * radius, 2 * radius));
    };
    const cv::Rect inFirst = reachableIn(candidate.offset);
    const cv::Rect inSecond = reachableIn(-candidate.offset);
    if (inFirst.empty() || set_.tiles[candidate.first].planes.empty() || set_.tiles[candidate.second].planes.empty())
        return std::nullopt;
    const cv::Mat1f scores = shiftScoresOf(detailIn(candidate.first, inFirst), detailIn(candidate.second, inSecond));
    const cv::Point toOffset = inFirst.tl() - inSecond.br();
    const cv::Rect allowed(candidate.offset - toOffset - cv::Point(radius, radius),
                           cv::Size(2 * radius + 1, 2 * radius + 1));
    const std::optional<cv::Point> peak = clearPeakOf(scores, allowed & cv::Rect({}, scores.size()));
    if (!peak)
        return std::nullopt;

    const Candidate match{candidate.first, candidate.second, *peak + toOffset};
    const cv::Rect overlap = overlapOf(size, match.offset);
    const cv::Mat1f first = detailIn(match.first, overlap);
    const cv::Mat1f second = detailIn(match.second, overlap - match.offset);
    const cv::Mat1f products = first.mul(second);
    const double correlation = cv::sum(products)[0] / (cv::norm(first) * cv::norm(second) + DBL_MIN);
    constexpr double minCorrelation = 0.25;
    const std::optional<cv::Point2d> offset =
        correlation < minCorrelation ? std::nullopt
                                     : refined(match, bestWindowOf(products, set_.binning()) + overlap.tl());
    return offset ? std::optional(Link{match.first, match.second, *offset, correlation, spreadOf(products)})
                  : std::nullopt;
}

/// Gauss-Newton on the full pixels. Each product takes one gradient from each tile, so that their noise cancels.
std::optional<cv::Point2d> PairCorrelator::refined(const Candidate& match, const cv::Rect& window) const
{
    const int binning = set_.binning();
    const cv::Rect inFirst(window.tl() * binning, window.size() * binning);
    const double sigma = std::max(binning / 2.0, 1.0);
    const auto detailAt = [&](int tile, const cv::Rect& part) {
        return detailOf(brightnessOf(set_.store.read(set_.tiles[tile].projection, boxOf(part))), sigma);
    };
    cv::Mat1b isIgnored;
    cv::resize(isFixed_(window) | isFixed_(window - match.offset), isIgnored, inFirst.size(), 0, 0, cv::INTER_NEAREST);
    cv::rectangle(isIgnored, cv::Rect({}, isIgnored.size()), UINT8_MAX, 2 * binning + 1);
    const cv::Mat1f first = detailAt(match.first, inFirst);
    const cv::Mat1f second = detailAt(match.second, inFirst - match.offset * binning);
    std::array<cv::Mat1f, 2> gradients = gradientsOf(first);
    for (cv::Mat1f image : {first, gradients[0], gradients[1]})
        image.setTo(0, isIgnored);

    constexpr int maxRounds = 10;
    constexpr double converged = 0.005;
    cv::Point2d shift;
    for (int round = 0; round < maxRounds && cv::norm(shift) <= 1.5 * binning; ++round) {
        cv::Mat1f moved;
        cv::getRectSubPix(second, second.size(), cv::Point2d(second.cols - 1, second.rows - 1) / 2 - shift, moved);
        const std::array<cv::Mat1f, 2> others = gradientsOf(moved);
        const cv::Mat1f difference = moved - first * (first.dot(moved) / (first.dot(first) + DBL_MIN));
        const cv::Matx22d hessian(gradients[0].dot(others[0]), gradients[0].dot(others[1]), gradients[1].dot(others[0]),
                                  gradients[1].dot(others[1]));
        const cv::Vec2d step = hessian.inv() * cv::Vec2d(gradients[0].dot(difference), gradients[1].dot(difference));
        shift += cv::Point2d(step) / std::max(cv::norm(step) / sigma, 1.0);
        if (cv::norm(step) < converged)
            break;
    }
    return cv::norm(shift) <= 1.5 * binning ? std::optional(cv::Point2d(match.offset * binning) + shift) : std::nullopt;
}

} // namespace ocellus::stitch
