#pragma once

#include "engine/cl/tuning.h"
#include "engine/ops/operation.h"

// How a picture is cut into tiles. Nothing here touches a device.

namespace ocellus {

/// Work on one picture that can be recorded for any tile of it.
struct TileableWork {
    PixelFormat input;
    Footprint footprint;
    std::function<DeviceImage(Recorder&, const DeviceImage&)> record;

    /// On planes. The step must outlive the work.
    static TileableWork of(const Step& step, PixelFormat input);

    /// The same, from interleaved channels to interleaved channels.
    TileableWork inHostLayout() const;

    Size outputSize() const { return footprint.output.value_or(input.shape.size()); }
    Tile wholeTile() const;
    Recording recordFor(const Tuning& tuning, const Tile& tile, const std::vector<std::uint32_t>& listLengths) const;
};

/// Tiles of one step between cores, in reading order.
class Tiling {
public:
    Tiling(const TileableWork& work, Size step);

    int count() const { return static_cast<int>(columns_.size() * rows_.size()); }
    Tile at(int index) const;

    /// No real tile needs more memory than this one.
    Tile largest() const;

    /// With smaller tiles. None if those would be so small that they were nearly all halo or overhead.
    std::optional<Tiling> finer() const;

private:
    struct Stretch {
        int start = 0, stop = 0; ///< Of the core
        int areaStart = 0, areaStop = 0;

        int areaLength() const { return areaStop - areaStart; }
    };

    struct Axis {
        int input, output, halo, alignment;
        double offset;
    };

    std::vector<Stretch> cut(const Axis& axis, int step) const;
    Tile tileOf(const Stretch& column, const Stretch& row) const;

    Axis across_, down_;
    double scale_;
    bool wraps_;
    Size step_;
    std::vector<Stretch> columns_, rows_;
};

struct TilingChoice {
    Tiling tiling;
    MemoryNeed need;
};

/// The largest tiles whose need is allowed; or, if there are none, those that need least.
TilingChoice chooseTiling(const TileableWork& work, const Tuning& tuning, const std::vector<std::uint32_t>& listLengths,
                          const std::function<bool(const MemoryNeed&)>& allows);

/// Makes each demand at least as large as the length that its list reached.
void raiseListLengths(std::vector<std::uint32_t>& listLengths, std::span<const std::uint32_t> reached);

} // namespace ocellus
