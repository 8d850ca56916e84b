#pragma once

#include "engine/core/frame.h"

#include <vector>

namespace ocellus {

/// Pictures that are already in memory, as a source of frames.
class StillFrames : public FrameSource {
public:
    explicit StillFrames(std::vector<Image> pictures, std::optional<PixelSize> pixelSize = {})
        : pictures_(std::move(pictures)), pixelSize_(pixelSize)
    {
    }

    int frameCount() const override { return static_cast<int>(pictures_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        return {.image = pictures_.at(index).clone(allocate),
                .index = index,
                .pixelSize = pixelSize_,
                .origin = {.place = index}};
    }

private:
    std::vector<Image> pictures_;
    std::optional<PixelSize> pixelSize_;
};

} // namespace ocellus
