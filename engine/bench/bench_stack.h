#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// The stack that the benchmark gathers into a volume: 500 slices of 1024×900 and 16 bits.
class BenchStack : public FrameSource {
public:
    static constexpr Shape shape{1024, 900};

    BenchStack() : slices_(sliceCount) {}

    int frameCount() const override { return sliceCount; }

    /// A slice is drawn at its first reading, and then stays in the memory that was given for it.
    Frame read(int index, const Allocator& allocate) override;
    std::optional<Frame> ready(int index) const override;

    static void writeTiff(const std::string& path);

private:
    static constexpr int sliceCount = 500;

    std::vector<Image> slices_;
};

} // namespace ocellus
