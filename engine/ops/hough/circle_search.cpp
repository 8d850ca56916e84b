#include "engine/ops/hough/circle_search.h"

#include "kernels/hough/circle_constants.h"

#include <algorithm>
#include <cmath>

namespace ocellus::ops {

Box onLevel(const Box& box, int level)
{
    const int scale = 1 << level;
    return {ceilDiv(box.left, scale), ceilDiv(box.top, scale), ceilDiv(box.right, scale), ceilDiv(box.bottom, scale)};
}

std::vector<PyramidLevel> pyramidFor(const CircleSearch& search, Size imageSize, const Box& area)
{
    const auto maxRadius = std::min<double>(search.maxRadius, std::hypot(imageSize.width, imageSize.height));
    std::vector<PyramidLevel> levels;
    for (int i = 0; i == 0 || (OctaveStart << i) < maxRadius; ++i) {
        const Box whole = onLevel(Box::of(imageSize), i);
        PyramidLevel level{i < TiledLevels ? onLevel(area, i) : whole, whole.size(),
                           i == 0 || i == TiledLevels ? 0 : levels.back().end()};
        const double smallest = std::max<double>(std::ldexp(search.minRadius, -i), i == 0 ? 0 : OctaveStart);
        const double largest = std::min<double>(std::ldexp(maxRadius, -i), OctaveEnd);
        if (smallest <= largest) {
            level.minRadius = std::max(static_cast<int>(std::lround(smallest)) - RadiusMargin, 1);
            level.maxRadius = static_cast<int>(std::lround(largest)) + RadiusMargin;
        }
        levels.push_back(level);
    }
    return levels;
}

} // namespace ocellus::ops
