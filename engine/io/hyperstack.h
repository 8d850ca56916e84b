#pragma once

#include "engine/core/frame.h"
#include "engine/core/input.h"

#include <vector>

namespace ocellus {

/// How a file's pages are spread over channels, slices and time points.
struct Hyperstack {
    int channels = 1;
    int slices = 1;
    int times = 1;
    std::vector<int> pages; ///< By placeOf()

    /// For pages that lie in order. `order` has each of 'c', 'z' and 't' once, the one that changes fastest first.
    static Hyperstack inOrder(int channels, int slices, int times, std::string_view order);

    std::size_t placeOf(int channel, int slice, int time) const
    {
        return (static_cast<std::size_t>(time) * slices + slice) * channels + channel;
    }

    /// Whether its pages, taken as they come, would jump between channels or between stacks.
    bool needsSelection() const { return channels > 1 || (slices > 1 && times > 1); }
};

struct OpenedFile {
    std::unique_ptr<FrameSource> pages;
    std::optional<Hyperstack> hyperstack;
    bool isCalibrated = false; ///< Its frames have a pixel size
};

/// The chosen pages: slice by slice, then by time point, and for all channels if none is chosen. Throws if the file has
/// no such channel or time.
std::unique_ptr<FrameSource> selectPlanes(std::unique_ptr<FrameSource> pages,
                                          const std::optional<Hyperstack>& hyperstack, const PlaneSelection& choice);

} // namespace ocellus
