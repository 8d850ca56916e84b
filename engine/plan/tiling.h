#pragma once

#include "engine/opencl/tuning.h"
#include "engine/ops/operation.h"

// Splits an image into tiles. Nothing here uses a device.

namespace ocellus::plan {

/// An operation on one image that can be recorded for any tile.
struct TileableWork {
    PixelFormat input;
    ops::Footprint footprint;
    std::function<opencl::DeviceImage(opencl::Recorder&, const opencl::DeviceImage&)> record;

    /// The step's work on planar channels. The step must outlive the result.
    static TileableWork of(const Step& step, PixelFormat input);

    /// The same work, with interleaved channels as its input and output.
    TileableWork inHostLayout() const;

    Size outputSize() const { return footprint.output.value_or(input.shape.size()); }
    opencl::Tile wholeTile() const;
    opencl::Recording recordFor(const opencl::Tuning& tuning, const opencl::Tile& tile,
                                const std::vector<std::uint32_t>& listLengths) const;
};

/// A grid of tiles in row-major order, with a fixed stride (`step`) between their cores.
class Tiling {
public:
    Tiling(const TileableWork& work, Size step);

    int count() const { return static_cast<int>(columns_.size() * rows_.size()); }
    opencl::Tile at(int index) const;

    /// An upper bound: no actual tile needs more memory than this one.
    opencl::Tile largest() const;

    /// A tiling with smaller tiles, or nullopt if they would be nearly all halo or overhead.
    std::optional<Tiling> finer() const;

private:
    /// A tile's extent along one axis.
    struct Interval {
        int start = 0, stop = 0; ///< Of the core
        int areaStart = 0, areaStop = 0;

        int areaLength() const { return areaStop - areaStart; }
    };

    struct Axis {
        int input, output, halo, alignment;
        double offset;
    };

    std::vector<Interval> cut(const Axis& axis, int step) const;
    opencl::Tile tileOf(const Interval& column, const Interval& row) const;

    Axis across_, down_;
    double scale_;
    bool wraps_;
    Size step_;
    std::vector<Interval> columns_, rows_;
};

/// A tiling and the device memory that it needs.
struct TilingChoice {
    Tiling tiling;
    opencl::MemoryNeed need;
};

/// Chooses the largest tiles that `allows` accepts or, failing that, the tiling that needs the least memory.
TilingChoice chooseTiling(const TileableWork& work, const opencl::Tuning& tuning,
                          const std::vector<std::uint32_t>& listLengths,
                          const std::function<bool(const opencl::MemoryNeed&)>& allows);

/// Sets `listLengths` to the element-wise maximum of itself and `reached`.
void raiseListLengths(std::vector<std::uint32_t>& listLengths, std::span<const std::uint32_t> reached);

} // namespace ocellus::plan
