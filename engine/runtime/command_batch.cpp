#include "engine/runtime/command_batch.h"

namespace ocellus::runtime {

namespace {

std::array<int, 3> narrowed(const opencl::Extent& extent)
{
    return {static_cast<int>(extent[0]), static_cast<int>(extent[1]), static_cast<int>(extent[2])};
}

} // namespace

CommandBatch::~CommandBatch()
{
    if (inFlight_)
        device_.drain();
}

template <typename Enqueue>
opencl::Event CommandBatch::timed(Span span, Enqueue command)
{
    inFlight_ = true;
    downloadFollowsAll_ = span.lane == Lane::Download;
    if (!context_.isTimed() || span.name.empty())
        return command();
    span.frame = frame_;
    span.start = Clock::now();
    return timings_.emplace_back(span, command()).second;
}

void CommandBatch::move(const Surface::Band& from, const Surface::Band& to, const opencl::CopyRegion& region,
                        std::string_view name)
{
    kept_.insert(kept_.end(), {from.host ? std::shared_ptr<void>(from.host) : from.buffer,
                               to.host ? std::shared_ptr<void>(to.host) : to.buffer});
    if (from.host && to.host) {
        for (std::size_t row = 0; row < region.rows; ++row)
            std::copy_n(from.host.get() + region.from.offset + row * region.from.pitch, region.rowBytes,
                        to.host.get() + region.to.offset + row * region.to.pitch);
    } else if (from.host) {
        uploaded_ = unawaitedUpload_ =
            timed({.lane = Lane::Upload, .name = name.empty() ? "" : "upload", .bytes = region.bytes()},
                  [&] { return device_.upload(from.host.get(), to.buffer, region); });
    } else if (to.host) {
        downloaded_ = timed({.lane = Lane::Download, .name = name, .bytes = region.bytes()}, [&] {
            return device_.download(from.buffer, to.host.get(), region, computed_ ? computed_ : uploaded_);
        });
    } else {
        computed_ = timed({.lane = Lane::Compute, .name = "copy", .bytes = region.bytes()}, [&] {
            return device_.copy(from.buffer, to.buffer, region, std::exchange(unawaitedUpload_, {}));
        });
    }
}

void CommandBatch::transfer(const Surface& from, const Box& part, const Surface& to, int x, int y)
{
    const auto sideOf = [](const Surface& surface, const Surface::Band& band, int column, int row) {
        return opencl::CopyRegion::Side{
            band.offset + (row - band.top) * surface.pitch() + column * surface.format.pixelBytes(), surface.pitch()};
    };
    for (const Surface::Band& source : from.bands) {
        for (const Surface::Band& target : to.bands) {
            const int top = std::max({part.top, source.top, target.top - y});
            const int bottom = std::min({part.bottom, source.bottom, target.bottom - y});
            if (top < bottom) {
                move(source, target,
                     {part.width() * from.format.pixelBytes(), static_cast<std::size_t>(bottom - top),
                      sideOf(from, source, part.left, top), sideOf(to, target, part.left + x, top + y)},
                     "pixels");
            }
        }
    }
}

opencl::DeviceBuffer CommandBatch::load(const Surface& from, const Box& area)
{
    const auto [width, height, channels] = from.format.shape;
    const PixelFormat format{{area.width(), area.height(), channels}, from.format.type};
    const Surface to = Surface::of(device_.uploadBuffer(format.bytes()), format);
    for (const int y : {-height, 0, height}) {
        for (const int x : {-width, 0, width}) {
            if (const Box part = area.translated(-x, -y).intersected(from.whole()); !part.isEmpty())
                transfer(from, part, to, x - area.left, y - area.top);
        }
    }
    return to.bands.front().buffer;
}

opencl::DeviceBuffer CommandBatch::load(const opencl::BufferPlan& constants, const Box& area)
{
    if (constants.isImage)
        return load(Surface::of(constants.content), area);
    opencl::DeviceBuffer buffer = device_.uploadBuffer(constants.bytes);
    move({.host = constants.content.memory()}, {.buffer = buffer}, opencl::CopyRegion::of(constants.bytes),
         {}); // Too small to show on the timeline
    return buffer;
}

Memory CommandBatch::fetch(const opencl::DeviceBuffer& from, std::size_t bytes)
{
    Memory to = device_.pinnedMemory(bytes);
    move({.buffer = from}, {.host = to}, opencl::CopyRegion::of(bytes), "detections");
    return to;
}

// A launch is at most one slice of work, so waiting after half a slice keeps each wait near one slice.
bool CommandBatch::hasFullSlice() const
{
    return work_ >= device_.tuning().workPerSlice() / 2;
}

Task CommandBatch::finishSlice()
{
    context_.isLongRunning = true;
    work_ = 0;
    co_await computed_;
}

void CommandBatch::launch(const opencl::Kernel& kernel, const opencl::Launch& launch,
                          const opencl::BufferTable& buffers, int step, opencl::Device::Tracked tracked)
{
    work_ += launch.work;
    if (context_.isTimed() || hasFullSlice())
        tracked = opencl::Device::Tracked::Yes;
    computed_ = timed(
        {.lane = Lane::Compute,
         .name = launch.kernel,
         .step = step,
         .items = narrowed(launch.items),
         .group = narrowed(launch.group)},
        [&] { return device_.launch(kernel, launch, buffers, frame_, std::exchange(unawaitedUpload_, {}), tracked); });
}

Task CommandBatch::finish()
{
    co_await downloaded_;
    if (!downloadFollowsAll_)
        co_await computed_;
    co_await unawaitedUpload_;
    inFlight_ = false;
    kept_.clear();
    if (timings_.empty())
        co_return;

    const Clock::time_point seenComplete = Clock::now();
    std::vector<opencl::TimedCommand> commands;
    const std::size_t heldBytes = device_.heldBytes();
    for (auto& [span, event] : std::exchange(timings_, {})) {
        span.heldBytes = heldBytes;
        commands.push_back({span, event.times()});
    }
    std::ranges::copy(opencl::onHostClock(commands, seenComplete), std::back_inserter(context_.spans[frame_]));
}

} // namespace ocellus::runtime
