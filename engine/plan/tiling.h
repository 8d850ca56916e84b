#pragma once

#include "engine/opencl/tuning.h"
#include "engine/ops/operation.h"

// Splits an image into tiles. Nothing here uses a device.

namespace ocellus {

/// An operation on one image that can be recorded for any tile.
struct TileableWork {
    PixelFormat input;
    Footprint footprint;
    std::function<DeviceImage(Recorder&, const DeviceImage&)> record;

    /// The step's work on planar channels. The step must outlive the result.
    static TileableWork of(const Step& step, PixelFormat input);

    /// The same work, with interleaved channels as its input and output.
    TileableWork inHostLayout() const;

    Size outputSize() const { return footprint.output.value_or(input.shape.size()); }
    Tile wholeTile() const;
    Recording recordFor(const Tuning& tuning, const Tile& tile, const std::vector<std::uint32_t>& listLengths) const;
};

/// A grid of tiles in row-major order, with a fixed stride (`step`) between their cores.
class Tiling {
public:
    Tiling(const TileableWork& work, Size step);

    int count() const { return static_cast<int>(columns_.size() * rows_.size()); }
    Tile at(int index) const;

    /// An upper bound: no actual tile needs more memory than this one.
    Tile largest() const;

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
    Tile tileOf(const Interval& column, const Interval& row) const;

    Axis across_, down_;
    double scale_;
    bool wraps_;
    Size step_;
    std::vector<Interval> columns_, rows_;
};

/// A tiling and the device memory that it needs.
struct TilingChoice {
    Tiling tiling;
    MemoryNeed need;
};

/// Chooses the largest tiles that `allows` accepts or, failing that, the tiling that needs the least memory.
TilingChoice chooseTiling(const TileableWork& work, const Tuning& tuning, const std::vector<std::uint32_t>& listLengths,
                          const std::function<bool(const MemoryNeed&)>& allows);

/// Sets `listLengths` to the element-wise maximum of itself and `reached`.
void raiseListLengths(std::vector<std::uint32_t>& listLengths, std::span<const std::uint32_t> reached);

} // namespace ocellus
