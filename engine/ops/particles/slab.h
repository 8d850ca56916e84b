#pragma once

#include "engine/analysis/particle_table.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/filter/convolution.h"

// The geometry that this folder's kernels share. See kernels/particles/slab.cl.

namespace ocellus::ops::particles {

using analysis::Spacing;
using opencl::AppendBuffer;
using opencl::Buffer;
using opencl::DeviceImage;
using opencl::Program;
using opencl::Recorder;

/// Whole rows, from `top`, of the slices from `front`.
struct Rows {
    int top = 0, front = 0, height = 0, depth = 1;
};

/// The size of an image or a volume, and the part of it that a tile holds.
struct Slab {
    int width = 0, height = 0, depth = 1;
    int words = 0; ///< In one row of a bit mask
    Rows area, core;

    static Slab ofImage(const opencl::Tile& tile);

    /// The tile is one of VolumeFormat::asPixelRows().
    static Slab ofVolume(const opencl::Tile& tile, GridSize size);

    GridSize size() const { return {width, height, depth}; }
    std::size_t maskWords() const { return size().rows() * words; }

    /// Of an image that holds the area, with its slices as channels.
    Shape areaShape() const { return {width, area.height, area.depth}; }

    /// A work-item for each `run` pixels of those rows.
    opencl::Grid gridOver(const Program& program, Rows rows, int run = 1) const
    {
        return program.plane(ceilDiv(width, run), rows.height, rows.depth);
    }
};

/// Where an image's samples lie.
struct Layout {
    int channels = 1, pixelStride = 1, channelStride = 0;
};

/// A tile's area in any number of channels.
struct Samples {
    DeviceImage image;
    Layout layout;

    static Samples planar(const DeviceImage& image);
    static Samples interleaved(const DeviceImage& image);
};

/// Tiles are whole rows of an image, or whole slices of a volume.
Footprint footprintOfSlabs(int rowLength, int halo, int alignment = 1);

/// Throws if the volume has more voxels than an image may have pixels.
void checkVolumeSize(const VolumeFormat& volume);

/// A Gaussian blur, of the same width in the scene across slices as within them. `input` holds one or more images of
/// Slab::areaShape(), one after the other.
DeviceImage blur(Recorder& recorder, const Slab& slab, Spacing spacing, const DeviceImage& input, double sigma,
                 Border border = Border::Nearest, WeightsSize size = WeightsSize::Fixed);

} // namespace ocellus::ops::particles
