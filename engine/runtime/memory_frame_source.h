#pragma once

#include "engine/data/frame.h"

#include <vector>

namespace ocellus::runtime {

/// A FrameSource over images that are already in memory.
class MemoryFrameSource : public FrameSource {
public:
    explicit MemoryFrameSource(std::vector<Image> images, std::optional<PixelSize> pixelSize = {})
        : images_(std::move(images)), pixelSize_(pixelSize)
    {
    }

    int frameCount() const override { return static_cast<int>(images_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        return {.image = images_.at(index).clone(allocate),
                .index = index,
                .pixelSize = pixelSize_,
                .origin = {.position = index}};
    }

private:
    std::vector<Image> images_;
    std::optional<PixelSize> pixelSize_;
};

} // namespace ocellus::runtime
