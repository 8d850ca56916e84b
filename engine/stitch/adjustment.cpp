#include "engine/stitch/adjustment.h"

#include "engine/stitch/least_squares.h"

#include <queue>

namespace ocellus::stitch {
namespace {

/// Follows the strongest links first (Prim, 1957).
Adjustment alongSpanningTrees(int tiles, std::span<const Link> links)
{
    std::vector<std::vector<const Link*>> linksOf(tiles);
    for (const Link& link : links) {
        if (link.isUsed) {
            linksOf[link.first].push_back(&link);
            linksOf[link.second].push_back(&link);
        }
    }
    Adjustment result{std::vector<cv::Point2d>(tiles), std::vector(tiles, -1)};
    std::priority_queue<std::pair<double, const Link*>> frontier;
    const auto place = [&](int tile, int group, cv::Point2d corner) {
        if (result.groups[tile] >= 0)
            return;
        result.groups[tile] = group;
        result.corners[tile] = corner;
        for (const Link* link : linksOf[tile])
            frontier.emplace(link->weight(), link);
    };
    for (int root = 0; root < tiles; ++root) {
        for (place(root, root, {}); !frontier.empty();) {
            const Link& link = *frontier.top().second;
            frontier.pop();
            place(link.second, root, result.corners[link.first] + link.offset);
            place(link.first, root, result.corners[link.second] - link.offset);
        }
    }
    return result;
}

void fitCorners(std::span<const Link> links, std::vector<cv::Point2d>& corners)
{
    for (const auto axis : {&cv::Point2d::x, &cv::Point2d::y}) {
        std::vector<Equation> equations;
        for (const Link& link : links) {
            if (link.isUsed)
                equations.push_back({{{link.second, 1}, {link.first, -1}}, link.offset.*axis, link.weight()});
        }
        std::vector<double> values(corners.size());
        std::ranges::transform(corners, values.begin(), axis);
        solveLeastSquares(equations, values);
        for (std::size_t i = 0; i < values.size(); ++i)
            corners[i].*axis = values[i];
    }
}

} // namespace

int Adjustment::largestGroup() const
{
    std::vector<int> sizes(groups.size());
    for (const int group : groups)
        ++sizes[group];
    return static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
}

Adjustment adjust(int tiles, std::span<Link> links, double tolerance)
{
    while (true) {
        Adjustment result = alongSpanningTrees(tiles, links);
        fitCorners(links, result.corners);
        const auto errorOf = [&](const Link& link) {
            return link.isUsed ? cv::norm(result.corners[link.second] - result.corners[link.first] - link.offset) : 0;
        };
        const auto worst = std::ranges::max_element(links, {}, errorOf);
        if (worst == links.end() || errorOf(*worst) <= tolerance)
            return result;
        worst->isUsed = false;
    }
}

} // namespace ocellus::stitch
