#pragma once

#include "engine/data/frame.h"

namespace ocellus::bench {

/// A synthetic stack for the volume benchmarks: 500 slices of 1024×900, 16 bits.
class BenchStack : public FrameSource {
public:
    static constexpr Shape shape{1024, 900};

    BenchStack() : slices_(sliceCount) {}

    int frameCount() const override { return sliceCount; }

    /// Generates the slice in memory from `allocate`, and keeps it there for ready().
    Frame read(int index, const Allocator& allocate) override;
    std::optional<Frame> ready(int index) const override;

    static void writeTiff(const std::string& path);

private:
    static constexpr int sliceCount = 500;

    std::vector<Image> slices_;
};

} // namespace ocellus::bench
