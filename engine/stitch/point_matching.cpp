#include "engine/stitch/point_matching.h"

#include <map>
#include <numeric>
#include <random>

namespace ocellus::stitch {
namespace {

/// The points of all tiles, with a row of `descriptors` for each.
struct AllPoints {
    std::vector<int> tiles;
    std::vector<cv::Point> pixels;
    cv::Mat1f descriptors;
};

struct Neighbour {
    int point = -1;
    float similarity = 0.6F; ///< The min for a match
};

float productOf(const float* a, const float* b, int length)
{
    return std::transform_reduce(a, a + length, b, 0.0F);
}

void compareAll(const AllPoints& all, std::span<const std::pair<float, int>> leaf, std::span<Neighbour> nearest)
{
    for (std::size_t i = 1; i < leaf.size(); ++i) {
        for (const auto& other : leaf.first(i)) {
            const int a = leaf[i].second;
            const int b = other.second;
            if (all.tiles[a] == all.tiles[b])
                continue;
            const float similarity = productOf(all.descriptors[a], all.descriptors[b], all.descriptors.cols);
            nearest[a] = similarity > nearest[a].similarity ? Neighbour{b, similarity} : nearest[a];
            nearest[b] = similarity > nearest[b].similarity ? Neighbour{a, similarity} : nearest[b];
        }
    }
}

/// Each point's nearest in another tile, within its leaf of one random projection tree (Dasgupta and Freund, 2008).
std::vector<Neighbour> searchTree(const AllPoints& all, int seed)
{
    constexpr std::size_t maxLeaf = 48;
    std::vector<std::pair<float, int>> order(all.tiles.size());
    for (int point = 0; point < std::ssize(order); ++point)
        order[point].second = point;
    std::vector<Neighbour> nearest(order.size());
    std::minstd_rand random(seed + 1);
    for (std::vector parts{std::span(order)}; !parts.empty();) {
        const std::span part = parts.back();
        parts.pop_back();
        if (part.size() <= maxLeaf) {
            compareAll(all, part, nearest);
            continue;
        }
        const int one = part[random() % part.size()].second;
        const cv::Mat1f direction = all.descriptors.row(one) - all.descriptors.row(part[random() % part.size()].second);
        for (auto& [projection, point] : part)
            projection = productOf(direction[0], all.descriptors[point], direction.cols);
        std::ranges::nth_element(part, part.begin() + std::ssize(part) / 2);
        parts.insert(parts.end(), {part.first(part.size() / 2), part.subspan(part.size() / 2)});
    }
    return nearest;
}

std::vector<Neighbour> nearestOfAll(const TileSet& set, const AllPoints& all)
{
    constexpr int trees = 8;
    std::vector<std::vector<Neighbour>> found(trees);
    set.forEach(trees, [&](int tree) { found[tree] = searchTree(all, tree); });
    for (const std::vector<Neighbour>& more : found)
        std::ranges::transform(found[0], more, found[0].begin(),
                               [](Neighbour a, Neighbour b) { return b.similarity > a.similarity ? b : a; });
    return std::move(found[0]);
}

} // namespace

std::vector<Candidate> matchPoints(const TileSet& set, const cv::Mat1b& isFixed)
{
    AllPoints all;
    for (int tile = 0; tile < set.count(); ++tile) {
        for (const auto& [pixel, descriptor] : set.tiles[tile].points) {
            if (isFixed(pixel) != 0)
                continue;
            all.tiles.push_back(tile);
            all.pixels.push_back(pixel);
            all.descriptors.push_back(cv::Mat1f(cv::Mat(descriptor).reshape(1, 1)));
        }
    }
    const std::vector<Neighbour> nearest = nearestOfAll(set, all);

    // Each pair of points votes once, for its two tiles and their offset.
    std::map<std::array<int, 4>, int> votes;
    for (int point = 0; point < std::ssize(nearest); ++point) {
        const int other = nearest[point].point;
        if (other < 0 || (other < point && nearest[other].point == point))
            continue;
        const auto [a, b] = std::minmax(point, other);
        ++votes[{all.tiles[a], all.tiles[b], all.pixels[a].x - all.pixels[b].x, all.pixels[a].y - all.pixels[b].y}];
    }
    std::multimap<int, Candidate, std::greater<>> ranked;
    for (const auto& [key, own] : votes) {
        const auto [first, second, x, y] = key;
        int count = 0;
        for (int column = x - 1; column <= x + 1; ++column) {
            for (auto near = votes.lower_bound({first, second, column, y - 1});
                 near != votes.end() && near->first <= std::array{first, second, column, y + 1}; ++near)
                count += near->second;
        }
        // Points that have not moved at all are dust or a caption.
        if (constexpr int minVotes = 3; count >= minVotes && std::abs(x) + std::abs(y) > 1)
            ranked.emplace(count, Candidate{first, second, {x, y}});
    }

    constexpr int maxPerTile = 10;
    std::vector<Candidate> chosen;
    std::vector<std::vector<int>> partners(set.count());
    for (const auto& [count, candidate] : ranked) {
        std::vector<int>& ofFirst = partners[candidate.first];
        std::vector<int>& ofSecond = partners[candidate.second];
        if (std::min(ofFirst.size(), ofSecond.size()) >= maxPerTile ||
            std::ranges::count(ofFirst, candidate.second) > 0)
            continue;
        ofFirst.push_back(candidate.second);
        ofSecond.push_back(candidate.first);
        chosen.push_back(candidate);
    }
    return chosen;
}

} // namespace ocellus::stitch
