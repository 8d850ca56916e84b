#pragma once

#include "engine/ops/particles/slab.h"

#include <opencv2/core/types.hpp>

// The CPU reference's images and volumes, and the textbook algorithms on them.

namespace ocellus::ops::particles::reference {

using Voxel = cv::Point3i;

/// An image or a volume of one channel, in reading order.
template <typename Value>
struct Voxels {
    GridSize size;
    std::vector<Value> values;

    explicit Voxels(GridSize grid, const Value& fill = {}) : size(grid), values(grid.pixels(), fill) {}

    /// Each voxel gets `valueAt(voxel)`.
    template <typename Function>
    static Voxels generate(GridSize grid, Function valueAt)
    {
        Voxels result(grid);
        result.forEach([&](Voxel at) { result[at] = valueAt(at); });
        return result;
    }

    /// Calls `visit(voxel)` in reading order.
    template <typename Function>
    void forEach(Function visit) const
    {
        for (int z = 0; z < size.depth; ++z)
            for (int y = 0; y < size.height; ++y)
                for (int x = 0; x < size.width; ++x)
                    visit(Voxel(x, y, z));
    }

    template <typename Function>
    auto map(Function convert) const
    {
        Voxels<decltype(convert(Value()))> result(size);
        std::ranges::transform(values, result.values.begin(), convert);
        return result;
    }

    Voxel clamped(Voxel at) const
    {
        return {std::clamp(at.x, 0, size.width - 1), std::clamp(at.y, 0, size.height - 1),
                std::clamp(at.z, 0, size.depth - 1)};
    }

    bool contains(Voxel at) const { return clamped(at) == at; }
    std::size_t indexOf(Voxel at) const { return (std::size_t{1} * at.z * size.height + at.y) * size.width + at.x; }
    Value& operator[](Voxel at) { return values[indexOf(at)]; }
    Value operator[](Voxel at) const { return values[indexOf(at)]; }
    Value nearest(Voxel at) const { return (*this)[clamped(at)]; }

    /// `type` must be that of the values.
    Image asImage(SampleType type) const
    {
        Image image({size.width, size.height * size.depth}, type);
        std::ranges::copy(values, image.samples<Value>().begin());
        return image;
    }
};

using Plane = Voxels<float>;
using Binary = Voxels<std::uint8_t>;
using Labels = Voxels<std::uint32_t>;

GridSize sizeOf(std::span<const Image> slices);
Plane channelOf(std::span<const Image> slices, int channel);

/// The 8 or 26 offsets around a voxel, in reading order.
std::vector<Voxel> neighboursIn(GridSize size);

/// The unit vectors along the two or three axes.
std::vector<Voxel> axesOf(GridSize size);

/// `border` is Nearest or Reflect.
Plane blurred(const Plane& plane, Spacing spacing, double sigma, Border border = Border::Nearest);

/// The magnitude, by central differences.
double gradientAt(const Plane& plane, Voxel at, Spacing spacing);

/// The second derivatives within a slice.
struct Hessian {
    double xx, yy, xy;
};

Hessian hessianAt(const Plane& plane, Voxel at);

/// By flood fill, numbered in reading order.
Labels componentsOf(const Binary& mask);

Binary withHolesFilled(const Binary& mask);

/// See distanceTransform().
Plane distancesOf(const Binary& mask, Spacing spacing, float ifNoZero);

/// From a UInt32 image with that many pixels.
Labels labelsOf(const Image& image, GridSize size);

/// The labels must be consecutive.
std::vector<Mask> masksOf(const Labels& labels);

} // namespace ocellus::ops::particles::reference
