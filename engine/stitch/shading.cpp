#include "engine/stitch/shading.h"

#include "engine/analysis/statistics.h"
#include "engine/data/opencv_view.h"
#include "engine/stitch/least_squares.h"
#include "engine/stitch/pair_correlation.h"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace ocellus::stitch {
namespace {

/// The mean of one part of the scene, as two tiles show it.
struct Comparison {
    std::array<int, 2> tiles;
    std::array<cv::Point2d, 2> positions; ///< From -1 to 1 across a tile
    std::array<double, 2> means;
};

std::array<double, Shading::termCount> termsAt(cv::Point2d position)
{
    return {position.x,
            position.y,
            position.x * position.x,
            position.y * position.y,
            position.x * position.y,
            std::pow(position.dot(position), 2)};
}

cv::Point2d positionOf(cv::Point2d fromCorner, cv::Size size)
{
    return {2 * fromCorner.x / size.width - 1, 2 * fromCorner.y / size.height - 1};
}

/// By channel.
std::vector<std::vector<Comparison>> compareOverlap(const TileSet& set, const MosaicLayout& layout,
                                                    const MosaicLayout::Link& link, const cv::Mat1b& isFixed)
{
    std::vector<std::vector<Comparison>> all(set.format.shape.channels);
    const auto& from = layout.tiles[link.first].corner;
    const auto& to = layout.tiles[link.second].corner;
    if (!link.isUsed || !from || !to)
        return all;
    const cv::Point offset = cv::Point2d((*to)[0] - (*from)[0], (*to)[1] - (*from)[1]) / set.binning();
    const cv::Rect overlap = overlapOf(set.thumbnailSize(), offset);
    constexpr int maxCells = 6;
    constexpr int minCellSide = 8;
    const cv::Size cells(std::min(overlap.width / minCellSide, maxCells),
                         std::min(overlap.height / minCellSide, maxCells));
    if (cells.empty())
        return all;
    const auto meansOf = [cells](const cv::Mat& image) {
        cv::Mat1f means;
        cv::resize(cv::Mat1f(image), means, cells, 0, 0, cv::INTER_AREA);
        return means;
    };
    const cv::Mat1f fixed = meansOf(isFixed(overlap) | isFixed(overlap - offset));
    const Image first = set.store.read(set.tiles[link.first].thumbnail, boxOf(overlap));
    const Image second = set.store.read(set.tiles[link.second].thumbnail, boxOf(overlap - offset));
    for (int channel = 0; channel < std::ssize(all); ++channel) {
        const std::array planes{first.channel(channel), second.channel(channel)};
        const std::array means{meansOf(asMat(planes[0])), meansOf(asMat(planes[1]))};
        for (int i = 0; i < cells.area(); ++i) {
            const auto [row, column] = std::div(i, cells.width);
            const cv::Point2d centre(overlap.x + (column + 0.5) * overlap.width / cells.width,
                                     overlap.y + (row + 0.5) * overlap.height / cells.height);
            if (fixed(row, column) == 0)
                all[channel].push_back(
                    {{link.first, link.second},
                     {positionOf(centre, isFixed.size()), positionOf(centre - cv::Point2d(offset), isFixed.size())},
                     {means[0](row, column), means[1](row, column)}});
        }
    }
    return all;
}

/// Fits the logarithms robustly. Returns the sum of the remaining differences too, in the image's units.
std::pair<Shading, double> fitShading(std::span<const Comparison> comparisons, int tiles, double dark)
{
    // How far each logarithm is expected to be from zero.
    constexpr double comparisonSigma = 0.02;
    constexpr double gainSigma = 0.2;
    constexpr std::array<double, Shading::termCount> termSigmas{0.1, 0.1, 0.3, 0.3, 0.05, 0.01};
    std::vector<Equation> equations;
    std::vector<double> levels;
    for (const auto& [pair, positions, means] : comparisons) {
        if (std::min(means[0], means[1]) <= dark)
            continue;
        Equation& equation = equations.emplace_back(
            Equation{{{pair[0], 1}, {pair[1], -1}}, std::log((means[0] - dark) / (means[1] - dark))});
        for (int term = 0; term < Shading::termCount; ++term)
            equation.terms.push_back({tiles + term, termsAt(positions[0]).at(term) - termsAt(positions[1]).at(term)});
        levels.push_back(std::min(means[0], means[1]) - dark);
    }
    std::vector<double> unknowns(tiles + Shading::termCount);
    for (int i = 0; i < std::ssize(unknowns); ++i)
        equations.push_back(
            {{{i, 1}}, 0, std::pow(comparisonSigma / (i < tiles ? gainSigma : termSigmas.at(i - tiles)), 2)});
    const double typical = levels.empty() ? 1 : cv::norm(levels) / std::sqrt(static_cast<double>(levels.size()));
    const auto medianGain = [&] { return analysis::medianOf({unknowns.begin(), unknowns.begin() + tiles}); };
    for (const double outlier : {1e3, 0.1, 0.1, 0.03, 0.03, 0.03, 0.03, 0.03}) {
        // A ramp within the tiles looks just like a trend in their gains. Most tiles have one exposure, so the gains
        // get a Laplace prior about their median. Otherwise one bright tile would tilt the whole mosaic.
        constexpr double sameGain = 0.005;
        const double median = medianGain();
        for (int tile = 0; tile < tiles; ++tile)
            equations[levels.size() + tile] = {{{tile, 1}},
                                               median,
                                               comparisonSigma * comparisonSigma /
                                                   (gainSigma * std::max(std::abs(unknowns[tile] - median), sameGain))};
        for (std::size_t i = 0; i < levels.size(); ++i)
            equations[i].weight = std::pow(std::min(levels[i] / typical, 1.0), 2) /
                                  (1 + std::pow(equations[i].residualOf(unknowns) / outlier, 2));
        solveLeastSquares(equations, unknowns);
    }

    double error = 0;
    for (std::size_t i = 0; i < levels.size(); ++i)
        error += levels[i] * std::abs(equations[i].residualOf(unknowns));
    Shading shading{dark, {}, std::vector<double>(tiles)};
    std::ranges::copy(std::span(unknowns).subspan(tiles), shading.polynomial.begin());

    std::ranges::transform(std::span(unknowns).first(tiles), shading.gains.begin(),
                           [median = medianGain()](double gain) { return std::exp(gain - median); });
    return {shading, error};
}

} // namespace

cv::Mat1f Shading::correction(cv::Size size) const
{
    constexpr int coarseSide = 128;
    cv::Mat1f coarse(coarseSide, coarseSide);
    for (int i = 0; i < coarseSide * coarseSide; ++i) {
        const auto [row, column] = std::div(i, coarseSide);
        const std::array terms = termsAt(positionOf({column + 0.5, row + 0.5}, coarse.size()));
        coarse(row, column) = static_cast<float>(
            std::exp(-std::clamp(std::inner_product(terms.begin(), terms.end(), polynomial.begin(), 0.0), -2.0, 1.0)));
    }
    cv::Mat1f factors;
    cv::resize(coarse, factors, size);
    return factors;
}

std::vector<Shading> estimateShading(const TileSet& set, const MosaicLayout& layout, const cv::Mat1b& isFixed)
{
    std::vector<std::vector<std::vector<Comparison>>> byLink(layout.links.size());
    set.forEach(byLink.size(),
                [&](int link) { byLink[link] = compareOverlap(set, layout, layout.links[link], isFixed); });
    std::vector<Shading> shadings(set.format.shape.channels);
    set.forEach(shadings.size(), [&](int channel) {
        std::vector<Comparison> all;
        double darkest = INFINITY;
        for (const auto& ofLink : byLink)
            all.insert(all.end(), ofLink[channel].begin(), ofLink[channel].end());
        for (const Comparison& comparison : all)
            darkest = std::min({darkest, comparison.means[0], comparison.means[1]});
        // A dark background is mostly the camera's offset, which has no shading. It must explain the overlaps better.
        constexpr double offsetToDarkest = 0.95;
        constexpr double clearlyBetter = 0.8;
        const auto [plain, plainError] = fitShading(all, set.count(), 0);
        const auto [offset, offsetError] =
            fitShading(all, set.count(), darkest > 0 && !all.empty() ? offsetToDarkest * darkest : 0);
        shadings[channel] = offsetError < clearlyBetter * plainError ? offset : plain;
    });
    return shadings;
}

} // namespace ocellus::stitch
