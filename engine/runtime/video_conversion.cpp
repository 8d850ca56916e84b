#include "engine/runtime/video_conversion.h"

#include "engine/io/video/yuv.h"
#include "engine/runtime/interpreter.h"

namespace ocellus::runtime {
namespace {

Allocator pinnedAllocatorOf(opencl::Device& device)
{
    return [&device](std::size_t bytes) { return device.pinnedMemory(bytes); };
}

/// A converted frame holds its memory until its turn comes, which must not force an earlier one into tiles.
bool suitsDevice(const ExecutorResources& resources, PixelFormat rgb)
{
    constexpr std::size_t spareFrames = 64;
    const std::size_t pixelLimit = resources.device.tuning().parametersFor("common/yuv.cl").at("PIXELS_BELOW");
    return rgb.shape.pixels() < pixelLimit &&
           resources.budget.allows({resources.budget.claimed() + spareFrames * rgb.bytes(), rgb.bytes()});
}

Task convertOnDevice(JobContext& context, Frame& frame, opencl::DeviceBuffer& onDevice)
{
    ExecutorResources& resources = context.resources;
    // Copying and pinning are too slow for the executor's thread.
    const auto pin = [yuv = frame.yuv, shape = frame.image.shape(),
                      pinned = pinnedAllocatorOf(resources.device)](const Job& /*job*/) {
        return std::pair(yuv->packed(pinned), Image(shape, SampleType::UInt8, pinned));
    };
    std::future<std::pair<Image, Image>> pinning = context.runOn(resources.decoders, pin);
    const std::pair<Image, Image> images = co_await pinning;
    const Surface packed = Surface::of(images.first);
    const Image rgb = images.second;
    const std::shared_ptr<const plan::Stage> stage = resources.planner.conversionOf(frame.yuv->format, packed.format);
    co_await context.awaitKernels(*stage);
    if (!suitsDevice(resources, rgb.format()))
        co_return;

    const opencl::DeviceBuffer output =
        resources.budget.counted(resources.device.uploadBuffer(rgb.bytes().size()), rgb.bytes().size());
    CommandBatch commands(context, frame.index);
    const opencl::DeviceBuffer input =
        resources.budget.counted(commands.load(packed, packed.whole()), packed.format.bytes());
    Interpreter interpreter(context, -1);
    interpreter.bind(opencl::Recording::inputId, input);
    interpreter.bind(stage->recording.output.id, output);
    const Interpreter::LaunchFilter all = [](const opencl::Launch& /*launch*/) { return true; };
    co_await interpreter.run(commands, *stage, all);
    commands.transfer(Surface::of(output, rgb.format()), Box::of(rgb.shape().size()), Surface::of(rgb));
    co_await commands.finish();
    frame.image = rgb;
    onDevice = output;
}

} // namespace

Task convertToRgb(JobContext& context, Frame& frame, opencl::DeviceBuffer& onDevice)
{
    try {
        if (suitsDevice(context.resources, frame.image.format()))
            co_await convertOnDevice(context, frame, onDevice);
    } catch (const OutOfDeviceMemory&) {
        context.resources.evictCachesFor(context.resources.budget.cap());
    }
    const std::shared_ptr<const YuvImage> yuv = std::exchange(frame.yuv, nullptr);
    if (onDevice)
        co_return;
    const auto convert = [yuv, index = frame.index,
                          pinned = pinnedAllocatorOf(context.resources.device)](const Job& /*job*/) {
        const Clock::time_point start = Clock::now();
        const Image rgb = io::rgbOf(*yuv, pinned);
        // The video's one decoder has the lane's first row.
        return std::pair(
            rgb, Span{Lane::Decode, "convert to RGB", start, Clock::now(), index, -1, 1 + TaskQueue::currentSlot()});
    };
    std::future<std::pair<Image, Span>> converting = context.runOn(context.resources.decoders, convert);
    const std::pair<Image, Span> converted = co_await converting;
    frame.image = converted.first;
    if (context.isTimed())
        context.spans[frame.index].push_back(converted.second);
}

} // namespace ocellus::runtime
