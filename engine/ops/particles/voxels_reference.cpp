#include "engine/ops/particles/voxels_reference.h"

#include "engine/ops/particles/distance_transform.h"

#include <opencv2/core.hpp>

namespace ocellus::ops::particles::reference {
namespace {

/// Gives `label` to the unlabelled pixels of the mask that `seed` is connected to.
void flood(const Binary& mask, std::span<const Voxel> offsets, Voxel seed, std::uint32_t label, Labels& labels)
{
    labels[seed] = label;
    for (std::vector<Voxel> pending{seed}; !pending.empty();) {
        const Voxel at = pending.back();
        pending.pop_back();
        for (const Voxel offset : offsets) {
            if (const Voxel next = at + offset; mask.contains(next) && mask[next] && labels[next] == 0) {
                labels[next] = label;
                pending.push_back(next);
            }
        }
    }
}

/// Extends squared distances along one more axis, by trying every offset that could be better.
Voxels<double> spreadAlong(const Voxels<double>& squares, Voxel axis, double step, int reach)
{
    return Voxels<double>::generate(squares.size, [&](Voxel at) {
        double best = squares[at];
        for (int offset = 1; offset <= reach && std::pow(offset * step, 2) < best; ++offset)
            best = std::min(best, std::min(squares.nearest(at + offset * axis), squares.nearest(at - offset * axis)) +
                                      std::pow(offset * step, 2));
        return best;
    });
}

} // namespace

GridSize sizeOf(std::span<const Image> slices)
{
    return {slices.front().shape().width, slices.front().shape().height, static_cast<int>(slices.size())};
}

Plane channelOf(std::span<const Image> slices, int channel)
{
    return Plane::generate(sizeOf(slices), [&](Voxel at) { return slices[at.z].at(at.x, at.y, channel); });
}

std::vector<Voxel> neighboursIn(GridSize size)
{
    std::vector<Voxel> offsets;
    for (int i = 0; i < 27; ++i) {
        if (const Voxel offset(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
            offset != Voxel() && (offset.z == 0 || size.depth > 1))
            offsets.push_back(offset);
    }
    return offsets;
}

std::vector<Voxel> axesOf(GridSize size)
{
    std::vector<Voxel> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    axes.resize(size.depth > 1 ? 3 : 2);
    return axes;
}

Plane blurred(const Plane& plane, Spacing spacing, double sigma, Border border)
{
    const int mode = border == Border::Reflect ? cv::BORDER_REFLECT : cv::BORDER_REPLICATE;
    const Voxel sides(plane.size.width, plane.size.height, plane.size.depth);
    Plane result = plane;
    for (const Voxel axis : axesOf(plane.size)) {
        const std::vector<double> taps = gaussianFactors(axis.z ? sigma / spacing.z : sigma).row.values;
        const int length = axis.dot(sides);
        std::vector<int> sources(length + taps.size() - 1);
        for (int i = 0; i < std::ssize(sources); ++i)
            sources[i] = cv::borderInterpolate(i - static_cast<int>(taps.size() / 2), length, mode);
        result = Plane::generate(plane.size, [&](Voxel at) {
            const int along = axis.dot(at);
            double sum = 0;
            for (std::size_t i = 0; i < taps.size(); ++i)
                sum += taps[i] * result[at + (sources[along + i] - along) * axis];
            return static_cast<float>(sum);
        });
    }
    return result;
}

double gradientAt(const Plane& plane, Voxel at, Spacing spacing)
{
    const auto along = [&](Voxel axis) { return (plane.nearest(at + axis) - plane.nearest(at - axis)) / 2.0; };
    return std::hypot(along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1}) / spacing.z);
}

Hessian hessianAt(const Plane& plane, Voxel at)
{
    const auto value = [&](int x, int y) -> double { return plane.nearest(at + Voxel(x, y, 0)); };
    return {value(-1, 0) + value(1, 0) - 2 * value(0, 0), value(0, -1) + value(0, 1) - 2 * value(0, 0),
            (value(1, 1) + value(-1, -1) - value(1, -1) - value(-1, 1)) / 4};
}

Labels componentsOf(const Binary& mask)
{
    const std::vector<Voxel> offsets = neighboursIn(mask.size);
    Labels labels(mask.size);
    std::uint32_t count = 0;
    mask.forEach([&](Voxel at) {
        if (mask[at] && labels[at] == 0)
            flood(mask, offsets, at, ++count, labels);
    });
    return labels;
}

Binary withHolesFilled(const Binary& mask)
{
    std::vector<Voxel> faces = neighboursIn(mask.size);
    std::erase_if(faces, [](Voxel offset) { return offset.dot(offset) > 1; });
    const Binary background = mask.map([](std::uint8_t isSet) -> std::uint8_t { return !isSet; });
    Labels outside(mask.size);
    mask.forEach([&](Voxel at) {
        if (background[at] && outside[at] == 0 &&
            std::ranges::any_of(faces, [&](Voxel face) { return !mask.contains(at + face); }))
            flood(background, faces, at, 1, outside);
    });
    return outside.map([](std::uint32_t isOutside) -> std::uint8_t { return !isOutside; });
}

Plane distancesOf(const Binary& mask, Spacing spacing, float ifNoZero)
{
    Voxels<double> squares = mask.map([](std::uint8_t isSet) -> double { return isSet ? INFINITY : 0; });
    squares = spreadAlong(spreadAlong(squares, {1, 0, 0}, spacing.x, mask.size.width), {0, 1, 0}, spacing.y,
                          mask.size.height);
    std::ranges::replace(squares.values, INFINITY, std::pow(ifNoZero, 2));
    if (mask.size.depth > 1)
        squares = spreadAlong(squares, {0, 0, 1}, spacing.z, slicesSearchedForZeros(spacing));
    return squares.map([](double square) { return static_cast<float>(std::sqrt(square)); });
}

Labels labelsOf(const Image& image, GridSize size)
{
    Labels labels(size);
    std::ranges::copy(image.samples<std::uint32_t>(), labels.values.begin());
    return labels;
}

std::vector<Mask> masksOf(const Labels& labels)
{
    std::vector<std::vector<Chord>> pixels(std::ranges::max(labels.values));
    labels.forEach([&](Voxel at) {
        if (labels[at] > 0)
            pixels[labels[at] - 1].push_back({at.x, at.x + 1, at.y, at.z});
    });
    std::vector<Mask> masks(pixels.size());
    std::ranges::transform(pixels, masks.begin(),
                           [&](const std::vector<Chord>& chords) { return Mask::of(labels.size, chords); });
    return masks;
}

} // namespace ocellus::ops::particles::reference
