#include "engine/stitch/placement.h"

#include "engine/base/error.h"
#include "engine/stitch/adjustment.h"

#include <complex>
#include <map>
#include <set>

namespace ocellus::stitch {
namespace {

/// In pixels of a thumbnail.
constexpr int nearRadius = 6;

/// The least Link::spread of a match: where it was expected, and where any shift was allowed.
constexpr double minExpectedSpread = 2, minBlindSpread = 6;

using Complex = std::complex<double>;

/// For each tile, the few of its group that it overlaps most.
std::vector<Candidate> overlappingPairs(const TileSet& set, const Adjustment& placed)
{
    constexpr std::size_t maxNeighbours = 8;
    const auto cellOf = [&](int tile, int right, int down) {
        return std::array{placed.groups[tile], cvFloor(placed.corners[tile].x / set.size().width) + right,
                          cvFloor(placed.corners[tile].y / set.size().height) + down};
    };
    std::map<std::array<int, 3>, std::vector<int>> cells;
    for (int tile = 0; tile < set.count(); ++tile)
        cells[cellOf(tile, 0, 0)].push_back(tile);
    std::set<std::pair<int, int>> pairs;
    for (int tile = 0; tile < set.count(); ++tile) {
        std::vector<std::pair<int, int>> neighbours;
        for (int i = 0; i < 9; ++i) {
            for (const int other : cells[cellOf(tile, i % 3 - 1, i / 3 - 1)]) {
                if (const int area = overlapOf(set.size(), placed.corners[other] - placed.corners[tile]).area();
                    area > 0 && other != tile)
                    neighbours.emplace_back(-area, other);
            }
        }
        std::ranges::sort(neighbours);
        neighbours.resize(std::min(neighbours.size(), maxNeighbours));
        for (const auto& [area, other] : neighbours)
            pairs.insert(std::minmax(tile, other));
    }
    std::vector<Candidate> candidates;
    candidates.reserve(pairs.size());
    for (const auto& [first, second] : pairs)
        candidates.push_back({first, second, (placed.corners[second] - placed.corners[first]) / set.binning()});
    return candidates;
}

class Placer {
public:
    Placer(TileSet& set, const cv::Mat1b& isFixed) : set_(set), correlator_(set, isFixed)
    {
        measure(matchPoints(set, isFixed), nearRadius, minExpectedSpread);
        const bool hasStage =
            std::ranges::all_of(set.tiles, [](const Tile& tile) { return tile.planes.empty() || tile.stagePosition; });
        const std::optional<Adjustment> byStage = hasStage ? stageLayout() : std::nullopt;
        if (byStage)
            measure(withoutLinked(overlappingPairs(set, *byStage)), stageRadius(), minExpectedSpread);
        else
            searchBetweenGroups();
        const std::vector<Candidate> expected = withoutLinked(overlappingPairs(set, placed_));
        measure(expected, nearRadius, minExpectedSpread);
        dropTilesThatHideOthers(withoutLinked(expected));
        if (const std::optional<Adjustment> fitted = byStage ? stageLayout() : std::nullopt)
            joinGroupsBy(*fitted);
    }

    const Adjustment& placed() const { return placed_; }
    const std::vector<Link>& links() const { return links_; }

private:
    int stageRadius() const { return std::max(set_.thumbnailSize().width / 10, nearRadius); }

    std::vector<Link> linksAmong(std::span<const Candidate> candidates, int radius, double minSpread) const
    {
        std::vector<std::optional<Link>> measured(candidates.size());
        set_.forEach(candidates.size(), [&](int i) { measured[i] = correlator_.measure(candidates[i], radius); });
        std::vector<Link> links;
        for (const std::optional<Link>& link : measured) {
            if (link && link->spread >= minSpread)
                links.push_back(*link);
        }
        return links;
    }

    void measure(std::span<const Candidate> candidates, int radius, double minSpread)
    {
        std::ranges::copy(linksAmong(candidates, radius, minSpread), std::back_inserter(links_));
        // Lenses distort, so larger tiles agree less well.
        placed_ = adjust(set_.count(), links_, 1.0 + set_.binning());
    }

    std::vector<Candidate> withoutLinked(std::vector<Candidate> candidates) const
    {
        std::set<std::pair<int, int>> linked;
        for (const Link& link : links_) {
            if (link.isUsed)
                linked.insert(std::minmax(link.first, link.second));
        }
        std::erase_if(candidates,
                      [&](const Candidate& any) { return linked.contains(std::minmax(any.first, any.second)); });
        return candidates;
    }

    /// Tries every shift between tiles of different groups, nearest in the input's order first, within a linear budget.
    void searchBetweenGroups()
    {
        constexpr int pairsForFewTiles = 120;
        int budget = pairsForFewTiles + set_.count() / 4;
        for (int distance = 1; distance < set_.count() && budget > 0; ++distance) {
            std::vector<Candidate> pairs;
            for (int tile = distance; tile < set_.count() && budget > 0; ++tile) {
                if (placed_.groups[tile - distance] != placed_.groups[tile]) {
                    pairs.push_back({tile - distance, tile});
                    --budget;
                }
            }
            if (!pairs.empty())
                measure(pairs, std::max(set_.thumbnailSize().width, set_.thumbnailSize().height), minBlindSpread);
        }
    }

    /// Two tiles that lie mostly on top of each other, and do not match there, show that one of them is misplaced.
    void dropTilesThatHideOthers(std::span<const Candidate> unmatched)
    {
        std::vector<double> support(set_.count());
        for (const Link& link : links_) {
            for (const int tile : {link.first, link.second})
                support[tile] += link.isUsed ? link.weight() : 0;
        }
        std::set<int> misplaced;
        for (const auto& [first, second, offset] : unmatched) {
            // A tile that was taken twice looks like a fixed pattern, and so does not match either.
            if (2 * overlapOf(set_.thumbnailSize(), offset).area() > set_.thumbnailSize().area() &&
                cv::norm(offset) > nearRadius)
                misplaced.insert(support[first] < support[second] ? first : second);
        }
        for (Link& link : links_)
            link.isUsed &= !misplaced.contains(link.first) && !misplaced.contains(link.second);
        measure({}, 0, 0);
    }

    Complex stagePositionOf(int tile, bool isMirrored) const
    {
        const cv::Point2d position = set_.tiles[tile].stagePosition.value_or(cv::Point2d());
        return {position.x, isMirrored ? -position.y : position.y};
    }

    Adjustment atStagePositions(Complex factor, bool isMirrored) const
    {
        Adjustment layout{.groups = std::vector(set_.count(), 0)};
        for (int tile = 0; tile < set_.count(); ++tile) {
            const Complex corner = factor * stagePositionOf(tile, isMirrored);
            layout.corners.emplace_back(corner.real(), corner.imag());
        }
        return layout;
    }

    /// No file says how the stage's axes lie to the camera's, so the links decide. None if they fit no orientation.
    std::optional<Adjustment> stageLayout()
    {
        for (int turn = 0; turn < 4 && links_.empty(); ++turn) {
            constexpr std::size_t maxTrials = 12;
            std::vector<Candidate> trials = overlappingPairs(set_, atStagePositions(turn < 2 ? 1 : -1, turn % 2 != 0));
            trials.resize(std::min(trials.size(), maxTrials));
            measure(trials, stageRadius(), minBlindSpread);
        }
        std::optional<Adjustment> best;
        double maxAgreeing = 0.5;
        for (int orientation = 0; orientation < 8; ++orientation) {
            const bool isMirrored = orientation % 2 != 0;
            const Complex turn = std::array{Complex(1), Complex(-1), Complex(0, 1), Complex(0, -1)}.at(orientation / 2);
            Complex product;
            double power = 0;
            double agreeing = 0;
            for (const Link& link : links_) {
                const Complex move = stagePositionOf(link.second, isMirrored) - stagePositionOf(link.first, isMirrored);
                const Complex offset(link.offset.x, link.offset.y);
                if (std::abs(turn * move - offset) >= std::abs(offset) / 5)
                    continue;
                product += std::conj(move) * offset;
                power += std::norm(move);
                agreeing += 1 / static_cast<double>(links_.size());
            }
            if (agreeing > maxAgreeing) {
                maxAgreeing = agreeing;
                best = atStagePositions(product / power, isMirrored);
            }
        }
        return best;
    }

    /// Moves each group to where the stage says that its tiles are, on average.
    void joinGroupsBy(const Adjustment& stage)
    {
        std::map<int, std::pair<cv::Point2d, int>> moves;
        for (int tile = 0; tile < set_.count(); ++tile) {
            moves[placed_.groups[tile]].first += stage.corners[tile] - placed_.corners[tile];
            ++moves[placed_.groups[tile]].second;
        }
        for (int tile = 0; tile < set_.count(); ++tile) {
            const auto [sum, count] = moves[std::exchange(placed_.groups[tile], 0)];
            placed_.corners[tile] += sum / count;
        }
    }

    const TileSet& set_;
    PairCorrelator correlator_;
    std::vector<Link> links_;
    Adjustment placed_;
};

} // namespace

MosaicLayout placeTiles(TileSet& set, const cv::Mat1b& isFixed)
{
    const Placer placer(set, isFixed);
    const Adjustment& placed = placer.placed();
    const auto firstRead = std::ranges::find_if(set.tiles, [](const Tile& tile) { return !tile.planes.empty(); });
    const int group = set.tiles[placed.largestGroup()].planes.empty() ? placed.groups[firstRead - set.tiles.begin()]
                                                                      : placed.largestGroup();
    const auto isPlaced = [&](int tile) { return placed.groups[tile] == group && !set.tiles[tile].planes.empty(); };
    cv::Point2d min(INFINITY, INFINITY);
    cv::Point2d max = -min;
    for (int tile = 0; tile < set.count(); ++tile) {
        if (const cv::Point2d corner = placed.corners[tile]; isPlaced(tile)) {
            min = {std::min(min.x, corner.x), std::min(min.y, corner.y)};
            max = {std::max(max.x, corner.x), std::max(max.y, corner.y)};
        }
    }
    if (constexpr int limit = 1 << 22; std::max(max.x - min.x, max.y - min.y) > limit)
        throw Error(ErrorKind::Usage, "the mosaic would be more than {} pixels across, which is the limit", limit);

    MosaicLayout layout{set.format.shape.size(),
                        {cvRound(max.x - min.x) + set.size().width, cvRound(max.y - min.y) + set.size().height}};
    for (int tile = 0; tile < set.count(); ++tile) {
        const cv::Point2d corner = placed.corners[tile] - min;
        layout.tiles.push_back(
            {set.tiles[tile].source, isPlaced(tile) ? std::optional(std::array{corner.x, corner.y}) : std::nullopt});
    }
    for (const Link& link : placer.links())
        layout.links.push_back({link.first, link.second, link.correlation, link.isUsed});
    return layout;
}

} // namespace ocellus::stitch
