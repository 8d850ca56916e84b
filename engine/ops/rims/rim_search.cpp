#include "engine/ops/rims/rim_search.h"

#include "kernels/rims/rim_constants.h"

#include <cmath>

namespace ocellus::ops {
namespace {

void setRadii(PyramidLevel& level, int octave, double smallest, double largest)
{
    const bool isEmpty = smallest > largest;
    level.minRadius.at(octave) =
        isEmpty ? MaxVoteDistance + 1
                : std::max<int>(static_cast<int>(std::lround(smallest)) - RadiusMargin, MinVoteDistance);
    level.maxRadius.at(octave) = isEmpty ? 0 : static_cast<int>(std::lround(largest)) + RadiusMargin;
}

} // namespace

RimSearch RimSearch::of(ShapeKind shape, double minRadius, double maxRadius, double leniency, double pixelAspect)
{
    // Beyond this, the votes of a rim no longer meet at its centre.
    constexpr double nearlySquare = 1.1;
    const auto elongation = static_cast<float>(std::max(pixelAspect, 1 / pixelAspect));
    const bool isEllipse = shape == ShapeKind::Ellipse;
    const bool usesConics = isEllipse || elongation > nearlySquare;
    const auto lenient = [leniency](double fraction) { return static_cast<float>(leniency * fraction); };
    return {static_cast<float>(minRadius),
            static_cast<float>(maxRadius),
            {.minVotes = {usesConics ? 0.3F : 0.55F, lenient(0.44)},
             .minPoints = {0.45F, lenient(0.2)},
             .minRoughScore = {0.5F, lenient(0.25)},
             .minScore = lenient(0.2),
             .stretch = static_cast<float>((1 - pixelAspect) / (1 + pixelAspect)),
             .roundPrior = isEllipse ? 0.005F : 1.5F,
             .arcPrior = isEllipse ? 0.0F : 100,
             .maxAspect = isEllipse ? 8 : 1.7F * elongation,
             .maxExtent = usesConics ? 40.0F : 24.0F},
            usesConics};
}

Box onLevel(const Box& box, int level)
{
    const int scale = 1 << level;
    return {ceilDiv(box.left, scale), ceilDiv(box.top, scale), ceilDiv(box.right, scale), ceilDiv(box.bottom, scale)};
}

std::vector<PyramidLevel> pyramidFor(const RimSearch& search, Size imageSize, const Box& area, const Box& core)
{
    const auto maxRadius = std::min<double>(search.maxRadius, std::hypot(imageSize.width, imageSize.height));
    std::vector<PyramidLevel> levels;
    Point origin{};
    for (int i = 0; i == 0 || (SmallOctaveStart << i) < maxRadius; ++i) {
        const Box whole = onLevel(Box::of(imageSize), i);
        const bool isTiled = i < TiledLevels;
        PyramidLevel level{isTiled ? onLevel(area, i) : whole, isTiled ? onLevel(core, i) : whole, whole.size(),
                           origin};
        level.start = i == 0 || i == TiledLevels ? 0 : levels.back().end();
        const double smallest = std::ldexp(search.minRadius, -i);
        const double largest = std::ldexp(maxRadius, -i);
        setRadii(level, SmallOctave, std::max<double>(smallest, i == 0 ? 0 : SmallOctaveStart),
                 std::min<double>(largest, LargeOctaveStart));
        setRadii(level, LargeOctave, std::max<double>(smallest, LargeOctaveStart),
                 std::min<double>(largest, LargeOctaveEnd));
        levels.push_back(level);

        // The next level samples a side of even length between this one's pixels.
        const float halfPixel = std::ldexp(0.5F, i);
        origin = {origin.x + (whole.width() % 2 == 0 ? halfPixel : 0),
                  origin.y + (whole.height() % 2 == 0 ? halfPixel : 0)};
    }
    return levels;
}

} // namespace ocellus::ops
