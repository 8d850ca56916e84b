#include "engine/ops/hough/circle_search.h"

#include "kernels/hough/circle_rules.h"

#include <algorithm>
#include <cmath>

namespace ocellus {

std::vector<PyramidLevel> pyramidFor(const CircleSearch& search, Shape shape)
{
    const auto mostRadius = std::min<double>(search.mostRadius, std::hypot(shape.width, shape.height));
    std::vector<PyramidLevel> levels;
    PyramidLevel level{.width = shape.width, .height = shape.height};
    for (int scale = 1; scale == 1 || OctaveStart * scale < mostRadius; scale *= 2) {
        const double least = std::max<double>(1.0 * search.leastRadius / scale, scale == 1 ? 0 : OctaveStart);
        const double most = std::min<double>(mostRadius / scale, OctaveEnd);
        if (least <= most) {
            level.leastRadius = std::max(static_cast<int>(std::lround(least)) - RadiusMargin, 1);
            level.mostRadius = static_cast<int>(std::lround(most)) + RadiusMargin;
        }
        levels.push_back(level);
        level = {.width = (level.width + 1) / 2, .height = (level.height + 1) / 2, .start = level.end()};
    }
    return levels;
}

} // namespace ocellus
