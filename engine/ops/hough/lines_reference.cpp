// CPU reference of the line detector, with a full Hough accumulator.

#include "engine/ops/hough/line_points_reference.h"
#include "engine/ops/hough/line_search.h"

#include <opencv2/imgproc.hpp>

#include <set>

namespace ocellus::ops::reference {
namespace {

bool hasPartner(const PointMap& points, const LinePoint& point)
{
    const cv::Point2d normal = point.normal();
    for (const int distance : {-PartnerDistance, +PartnerDistance}) {
        const cv::Point ahead = point.pixel + cv::Point(point.position - cv::Point2d(point.pixel) +
                                                        distance * cv::Point2d(-normal.y, normal.x));
        for (const cv::Point pixel : {ahead - point.across(), ahead, ahead + point.across()}) {
            const LinePoint* other = points.at(pixel);
            if (other && isWithin(other->angleTo(point.angle), maxPartnerAngle) &&
                static_cast<float>(std::abs(normal.dot(other->position - point.position))) <= partnerBand)
                return true;
        }
    }
    return false;
}

std::vector<LineModel> findPeaks(const PointMap& points, double minLength)
{
    const cv::Point2d centre = cv::Point(points.size().width / 2, points.size().height / 2);
    const int radius = cvCeil(cv::norm(centre)) + 4;
    cv::Mat1f votes(AngleCells, 2 * radius + 1, 0.0F);
    for (const LinePoint& point : points.all()) {
        if (point.gradient == 0 || !hasPartner(points, point))
            continue;
        const auto nearest = static_cast<int>(std::lround(360.0 * point.angle / int{FullTurn}));
        for (int spread = -VoteSpread; spread <= VoteSpread; ++spread) {
            const int angle = (nearest + spread + AngleCells) % AngleCells;
            ++votes(angle, radius + cvRound(static_cast<float>(unitAt(angle).dot(point.position - centre))));
        }
    }
    cv::filter2D(votes, votes, -1, cv::Matx13f(0.5, 1, 0.5));
    std::vector<cv::Point> cells;
    const cv::Mat1f chance(votes.size(), 0.0F);
    for (int probe = 0; probe < ChanceProbes; ++probe) {
        if (const int distance = FirstChanceProbe + probe * ChanceProbeSpacing; distance < votes.cols) {
            const cv::Range left(0, votes.cols - distance);
            chance.colRange(left) += votes.colRange(left + distance) / (2 * ChanceProbes);
            chance.colRange(left + distance) += votes.colRange(left) / (2 * ChanceProbes);
        }
    }
    cv::findNonZero(peaksOf(votes) & ((votes >= votesToLength * minLength) | (votes >= chance + maxNeededVotes)),
                    cells);
    std::ranges::stable_sort(cells, {}, [&](cv::Point cell) { return std::pair(cell.y, cell.x < radius); });
    std::vector<LineModel> peaks(cells.size());
    std::ranges::transform(cells, peaks.begin(), [&](cv::Point cell) {
        const LineModel axes{.isSteep = std::abs(cell.y - 90) > 45};
        const cv::Point2d normal = axes.turned(unitAt(cell.y));
        return LineModel{(cell.x - radius + unitAt(cell.y).dot(centre)) / normal.y, -normal.x / normal.y, axes.isSteep};
    });
    return peaks;
}

Support supportAcrossImage(const PointMap& points, const LineModel& line, double band)
{
    return supportOf(points, line, band, 0, (line.isSteep ? points.size().height : points.size().width) - 1);
}

Support denseOnly(Support support)
{
    std::map<int, int> counts;
    for (const auto& [step, point] : support)
        ++counts[step / ChunkSteps];
    std::erase_if(support, [&](const auto& entry) { return counts[entry.first / ChunkSteps] < DenseChunk; });
    return support;
}

float lengthOf(const Support& support, const LineModel& line)
{
    return static_cast<float>(support.size()) * static_cast<float>(line.stepLength());
}

std::vector<LineModel> findLineModels(const PointMap& points, double minLength)
{
    const double minVotes = std::min<double>(votesToLength * minLength, maxNeededVotes);
    std::multimap<double, LineModel, std::greater<>> found;
    for (LineModel line : findPeaks(points, minLength)) {
        double length = 0;
        for (const double band : {initialBand, initialBand, (initialBand + finalBand) / 2, finalBand}) {
            const Support support = denseOnly(supportAcrossImage(points, line, band));
            length = lengthOf(support, line);
            if (length < minVotes)
                break;
            line = fitted(support, line);
        }
        if (length >= minLength)
            found.emplace(length, line);
    }
    return inOrder(found);
}

/// Marks the points along the dense parts of the line.
void claimPoints(const PointMap& points, const LineModel& line, const Support& support, cv::Mat1b& isTaken)
{
    std::set<int> chunks;
    for (const auto& [step, point] : denseOnly(support))
        chunks.insert(step / ChunkSteps);
    for (const int chunk : chunks) {
        for (int step = chunk * ChunkSteps; step < (chunk + 1) * ChunkSteps; ++step) {
            for (const LinePoint* point : pointsBeside(points, line, step))
                isTaken(point->pixel) = 1;
        }
    }
}

} // namespace

std::vector<Line> findLines(const Image& input, float minLength, std::span<const Region> regions)
{
    const PointMap points = findLinePoints(input, regions);
    const double diagonal = std::hypot(input.shape().width, input.shape().height);
    std::multimap<double, Line, std::greater<>> found;
    cv::Mat1b isTaken(points.size(), 0);
    for (const LineModel& line : findLineModels(points, minLength)) {
        const Support all = supportAcrossImage(points, line, finalBand);
        Support support = all;
        std::erase_if(support, [&](const auto& entry) { return isTaken(entry.second->pixel) != 0; });
        claimPoints(points, line, all, isTaken);
        support = denseOnly(support);
        const double length = lengthOf(support, line);
        if (length < minLength)
            continue;
        const LineModel own = fitted(support, line);
        const double theta = std::fmod(std::atan2(own.normal().y, own.normal().x) / degree + 360, 180);
        const double rho = own.positionAt(0).dot(unitAt(theta));
        found.emplace(length, Line{static_cast<float>(rho), static_cast<float>(theta),
                                   static_cast<float>(std::min(length / diagonal, 1.0))});
    }
    return inOrder(found);
}

} // namespace ocellus::ops::reference
