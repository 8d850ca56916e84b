#include "engine/ops/hough/circle_search.h"

#include "kernels/hough/circle_rules.h"

#include <algorithm>
#include <cmath>

namespace ocellus {

Box onLevel(const Box& box, int level)
{
    const int scale = 1 << level;
    return {partsOf(box.left, scale), partsOf(box.top, scale), partsOf(box.right, scale), partsOf(box.bottom, scale)};
}

std::vector<PyramidLevel> pyramidFor(const CircleSearch& search, Size picture, const Box& area)
{
    const auto mostRadius = std::min<double>(search.mostRadius, std::hypot(picture.width, picture.height));
    std::vector<PyramidLevel> levels;
    for (int i = 0; i == 0 || (OctaveStart << i) < mostRadius; ++i) {
        const Box whole = onLevel(Box::of(picture), i);
        PyramidLevel level{i < TiledLevels ? onLevel(area, i) : whole, whole.size(),
                           i == 0 || i == TiledLevels ? 0 : levels.back().end()};
        const double least = std::max<double>(std::ldexp(search.leastRadius, -i), i == 0 ? 0 : OctaveStart);
        const double most = std::min<double>(std::ldexp(mostRadius, -i), OctaveEnd);
        if (least <= most) {
            level.leastRadius = std::max(static_cast<int>(std::lround(least)) - RadiusMargin, 1);
            level.mostRadius = static_cast<int>(std::lround(most)) + RadiusMargin;
        }
        levels.push_back(level);
    }
    return levels;
}

} // namespace ocellus
