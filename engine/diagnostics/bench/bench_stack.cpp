#include "engine/diagnostics/bench/bench_stack.h"

#include "engine/data/opencv_view.h"
#include "engine/io/image_writer.h"

#include <opencv2/core.hpp>

namespace ocellus::bench {
namespace {

Image drawSlice(int index, const Allocator& allocate)
{
    Image slice(BenchStack::shape, SampleType::UInt16, allocate);
    cv::RNG(index + 1).fill(asMat(slice), cv::RNG::UNIFORM, 0, 4096);
    return slice;
}

} // namespace

Frame BenchStack::read(int index, const Allocator& allocate)
{
    slices_[index] = drawSlice(index, allocate);
    return *ready(index);
}

std::optional<Frame> BenchStack::ready(int index) const
{
    return slices_[index].empty() ? std::nullopt : std::optional<Frame>({.image = slices_[index], .index = index});
}

void BenchStack::writeTiff(const std::string& path)
{
    const std::unique_ptr<io::Writer> writer = io::openTiffWriter(path, {sliceCount});
    for (int index = 0; index < sliceCount; ++index)
        writer->write({.image = drawSlice(index, allocateOnHeap)});
    writer->close()->commit();
}

} // namespace ocellus::bench
