#pragma once

#include "engine/data/frame.h"
#include "engine/data/input.h"

#include <vector>

namespace ocellus::io {

/// How a file's pages map to channels, slices and time points.
struct Hyperstack {
    int channels = 1;
    int slices = 1;
    int times = 1;
    std::vector<int> pages; ///< The page of each plane, indexed by indexOf()

    /// For regularly ordered pages. `order` has each of 'c', 'z' and 't' once, fastest-varying first.
    static Hyperstack inOrder(int channels, int slices, int times, std::string_view order);

    std::size_t indexOf(int channel, int slice, int time) const
    {
        return (static_cast<std::size_t>(time) * slices + slice) * channels + channel;
    }

    /// Whether reading the pages in file order would mix channels or stacks.
    bool needsSelection() const { return channels > 1 || (slices > 1 && times > 1); }
};

/// An opened input file: its pages and their layout.
struct OpenedFile {
    std::unique_ptr<FrameSource> pages;
    std::optional<Hyperstack> hyperstack;
    bool isCalibrated = false; ///< Its frames have a pixel size
};

/// A source of the selected pages, with slices varying fastest, then time points, then channels (all, if none is
/// selected). Throws if the file has no such channel or time.
std::unique_ptr<FrameSource> selectPlanes(std::unique_ptr<FrameSource> pages,
                                          const std::optional<Hyperstack>& hyperstack, const PlaneSelection& choice);

} // namespace ocellus::io
