#include "engine/runtime/frame_streamer.h"

#include "engine/data/mosaic.h"
#include "engine/runtime/video_conversion.h"

namespace ocellus::runtime {
namespace {

struct Decoded {
    Frame frame;
    Span span;
};

std::future<Decoded> startDecoding(JobContext& context, int index)
{
    ExecutorResources& resources = context.resources;
    TaskQueue& pool = context.job().source->isSequential() ? resources.videoDecoder : resources.decoders;
    return context.runOn(pool, [&device = resources.device, index](const Job& job) -> Decoded {
        const Clock::time_point start = Clock::now();
        Frame frame = job.source->readUnconverted(index, [&](std::size_t bytes) { return device.pinnedMemory(bytes); });
        const std::size_t bytes = frame.image.format().bytes();
        return {std::move(frame),
                {Lane::Decode, "decode", start, Clock::now(), index, -1, TaskQueue::currentSlot(), bytes}};
    });
}

Task applyOverrides(JobContext& context, FrameResult& result)
{
    const std::optional<Box>& bounds = context.job().overrides.bounds;
    Frame& frame = result.frame;
    context.job().overrides.calibrate(frame);
    const Box whole = Box::of(frame.image.shape().size());
    const Box wanted = bounds.value_or(whole).intersected(whole);
    if (wanted.isEmpty())
        throw Error(ErrorKind::Usage, "No region lies within \"{}\", which is {}×{}.", frame.source, whole.width(),
                    whole.height());
    result.isCropped = wanted != whole;
    const int margin = bounds ? ops::regionMarginOf(ops::withLengthsInPixels(context.job().pipeline, frame)) : 0;
    const Box part =
        Box{wanted.left - margin, wanted.top - margin, wanted.right + margin, wanted.bottom + margin}.intersected(
            whole);
    if (part == whole)
        co_return;
    const auto cut = [image = frame.image, part](const Job& /*job*/) { return image.cropped(part); };
    std::future<Image> cutting = context.runOn(context.resources.decoders, cut);
    result.image = co_await cutting;
    result.mapping = {1, 1.0 * part.left, 1.0 * part.top};
}

/// Crops the margin that a detector needed around the regions of interest.
void trimToBounds(FrameResult& result, const Box& bounds)
{
    const Box computed = Box::of(result.image.shape().size());
    const Box wanted = bounds.translated(-static_cast<int>(result.mapping.x), -static_cast<int>(result.mapping.y))
                           .intersected(computed);
    if (wanted == computed)
        return;
    result.image = result.image.cropped(wanted);
    result.mapping = result.mapping.then({1, 1.0 * wanted.left, 1.0 * wanted.top});
}

std::string describe(const PixelFormat& format)
{
    return fmt::format("{}×{} {}{}", format.shape.width, format.shape.height, nameOf(format.type),
                       format.shape.channels > 1 ? fmt::format(" in {} channels", format.shape.channels) : "");
}

} // namespace

FrameStreamer::FrameStreamer(JobContext& context, Options options, PipelineResolver& resolver)
    : context_(context), options_(std::move(options)), resolver_(resolver),
      frames_(options_.from ? FrameRange{0, options_.from->format().depth} : context.job().frames),
      reuse_(options_.from || options_.volumeOverflow || frames_.size() > 1 ? Reuse::Nothing : context.job().reuse)
{
}

std::optional<int> FrameStreamer::frameIndexAt(int order) const
{
    if (context_.job().nextFrame)
        return context_.job().nextFrame();
    return order < std::min(frames_.size(), end_) ? std::optional(frames_.begin + order) : std::nullopt;
}

Task FrameStreamer::run()
{
    context_.isLongRunning |= frames_.size() > 1;
    for (int order = 0; true;) {
        co_await until([this] { return inProgress_ < maxInProgress_; });
        if (const std::optional<int> index = frameIndexAt(order)) {
            ++inProgress_;
            context_.tasks.add(processOrFailInOrder(order++, *index));
        } else if (context_.job().nextFrame && inProgress_ > 0) {
            co_await until([this, before = inProgress_] { return inProgress_ < before; });
        } else {
            break;
        }
    }
    co_await until([this] { return inProgress_ == 0; });
    if (volume_)
        volume_->complete();
}

Task FrameStreamer::processOrFailInOrder(int order, int index)
{
    std::optional<Error> failure;
    try {
        co_await process(order, index);
        co_return;
    } catch (const Error& error) {
        if (error.isDeviceLost())
            throw;
        failure = error;
    }
    co_await until([this, order] { return nextToDeliver_ >= order; });
    std::future<void> earlierDeliveries = context_.deliver([](const Job& /*job*/) {});
    co_await earlierDeliveries;
    throw Error(*failure);
}

Task FrameStreamer::process(int order, int index)
{
    FrameState state;
    std::optional<Error> unreadable;
    try {
        co_await fetch(index, state, unreadable);
    } catch (const EndOfSource&) {
        end_ = std::min(end_, order);
    }

    co_await until([this, order] { return nextToStart_ == order && executing_ < maxExecuting_; });
    if (order >= end_) {
        ++nextToStart_;
        --inProgress_;
        co_return;
    }
    if (!unreadable) {
        std::optional<plan::StepRange> resolved;
        if (resolver_.dependsOn(state.result.frame))
            co_await resolveSteps(state.result, resolved);
        const plan::StepRange& steps = resolved ? *resolved : options_.steps;
        FrameDestination destination = prepare(state, steps);
        destination.onEnqueued = [this, order] { nextToStart_ = std::max(nextToStart_, order + 1); };
        ++executing_;
        const Memory input = state.result.image.memory();
        const std::string source = state.result.frame.source; // executeFrame() may move from the frame.
        try {
            co_await executeFrame(context_, steps, state, destination);
        } catch (const Error& error) {
            // A step error after the first frame is specific to this frame, so name the frame.
            if (error.step() && index > 0 && frames_.size() > 1)
                throw error.withContext(fmt::format("\"{}\", frame {}", source, index));
            throw;
        }
        --executing_;
        if (!state.stored.empty() && !volume_ && state.result.image.memory() == input)
            state.result.image = state.stored;
        if (reuse_ != Reuse::Nothing)
            context_.resources.previewCache.stepOutputs = std::move(state.stepOutputs);
    } else {
        ++nextToStart_;
    }

    co_await until([this, order] { return nextToDeliver_ == order; });
    if (volume_ && !unreadable)
        volume_->add(state.result);
    std::future<void> delivery = deliver(index, std::move(state.result), unreadable);
    ++nextToDeliver_;
    if (delivery.valid())
        co_await delivery;
    --inProgress_;
}

Task FrameStreamer::fetch(int index, FrameState& state, std::optional<Error>& unreadable)
{
    if (options_.from) {
        state = {options_.from->slices()[index], options_.from, index};
        co_return;
    }
    PreviewCache& previewCache = context_.resources.previewCache;
    Frame& frame = state.result.frame;
    if (reuse_ != Reuse::Nothing && previewCache.frame) {
        frame = *previewCache.frame;
    } else if (std::optional<Frame> ready = context_.job().source->ready(index)) {
        frame = std::move(*ready);
    } else {
        std::future<Decoded> decoding = startDecoding(context_, index);
        try {
            Decoded decoded = co_await decoding;
            frame = std::move(decoded.frame);
            if (context_.isTimed())
                context_.spans[index].push_back(decoded.span);
        } catch (const Error& error) {
            if (!context_.job().onSkipped)
                throw;
            unreadable = error;
        }
    }
    opencl::DeviceBuffer onDevice;
    if (frame.yuv)
        co_await convertToRgb(context_, frame, onDevice);
    if (frame.mosaic && index == frames_.begin)
        state.result.warning = frame.mosaic->layout.warning();
    state.result.image = frame.image;
    if (reuse_ != Reuse::Nothing && !unreadable) {
        previewCache.frame = frame;
        state.stepOutputs = previewCache.stepOutputs;
    }
    if (!unreadable && context_.job().overrides != InputOverrides())
        co_await applyOverrides(context_, state.result);
    if (onDevice && state.result.image.memory() == frame.image.memory())
        state.stepOutputs.input = onDevice;
    if (const SampleType type = deviceTypeOf(frame.image.type()); !unreadable && type != frame.image.type()) {
        state.stored = state.result.image;
        const auto convert = [image = state.stored, type](const Job& /*job*/) { return image.as(type); };
        std::future<Image> converting = context_.runOn(context_.resources.decoders, convert);
        state.result.image = co_await converting;
    }
}

Task FrameStreamer::resolveSteps(const FrameResult& result, std::optional<plan::StepRange>& steps)
{
    const Frame& frame = result.frame;
    try {
        co_await resolver_.resolveFor(frame, result.mapping);
    } catch (const Error& error) {
        throw frame.sequenceStart() > 0 ? error.withContext(fmt::format("\"{}\"", frame.origin.sequence)) : error;
    }
    steps = options_.steps;
    for (int i = 0; i < std::ssize(steps->list); ++i) {
        if (steps->list[i].enabled)
            steps->list[i] = resolver_.pipeline()[steps->first + i];
    }
}

FrameDestination FrameStreamer::prepare(const FrameState& state, const plan::StepRange& steps)
{
    ExecutorResources& resources = context_.resources;
    const PixelFormat format = state.format();
    // Three frames keep the three queues busy. A GPU finishes most frames so quickly that more must be queued.
    const std::size_t queuedBytes = std::size_t{resources.device.info().type == opencl::DeviceType::Cpu ? 16U : 64U}
                                    << 20;
    constexpr std::size_t ringBytes = std::size_t{1} << 30;
    maxExecuting_ = static_cast<int>(std::clamp<std::size_t>(queuedBytes / format.bytes(), 3, 8));
    const std::size_t bytesInAndOut = format.bytes() + format.shape.samples() * sizeof(float);
    maxInProgress_ = static_cast<int>(
        std::clamp<std::size_t>(ringBytes / bytesInAndOut, 1, resources.decoderCount * 3 / 2 + maxExecuting_));

    if (slices_ == 0 && options_.onFirstFrame)
        options_.onFirstFrame(state);
    if (options_.volumeOverflow && frames_.end == FrameSource::unknownCount)
        throw Error(ErrorKind::Usage, "A volume needs to know its number of slices. Give --frames.");
    if (options_.volumeOverflow) {
        const plan::FramePlan plan = resources.planner.plan(steps, format, true);
        if (!volume_) {
            const FrameResult first{.frame = state.result.frame, .mapping = state.result.mapping.then(plan.mapping)};
            volume_ = Volume::make(resources, {plan.output, frames_.size() - nextToStart_, first.imagePixelSize()},
                                   plan.need(false).total, *options_.volumeOverflow);
            if (options_.onVolume)
                options_.onVolume(volume_);
        }
        if (plan.output != volume_->format().slice) {
            throw Error(ErrorKind::Usage,
                        "A volume's slices must have the same size and type, but frame {}, from \"{}\", is {}, and "
                        "those before it are {}.",
                        state.result.frame.index, state.result.frame.source, describe(plan.output),
                        describe(volume_->format().slice));
        }
    }
    return {options_.delivers && context_.job().wantsPixels, volume_.get(), slices_++, reuse_, frames_.size() == 1};
}

std::future<void> FrameStreamer::deliver(int index, FrameResult result, const std::optional<Error>& unreadable)
{
    const Job& job = context_.job();
    const bool wanted = options_.delivers && job.onFrame && !unreadable;
    if (!wanted && !unreadable && !job.onProgress && !job.onSpans)
        return {};
    if (!job.wantsPixels) {
        result.image = result.frame.image;
        result.mapping = {};
        result.isCropped = false;
    }
    const Progress progress{options_.delivers ? Progress::Unit::Frames : Progress::Unit::Slices,
                            index - frames_.begin + 1, frames_.end == FrameSource::unknownCount ? 0 : frames_.size()};
    std::vector<Span> spans = context_.takeSpans(unreadable ? index : result.frame.index);
    return context_.deliver([=, result = std::move(result), spans = std::move(spans),
                             encodes = options_.delivers && !unreadable](const Job& to) mutable {
        const Clock::time_point start = Clock::now();
        if (unreadable)
            to.onSkipped(index, *unreadable);
        if (wanted && result.isCropped)
            trimToBounds(result, *to.overrides.bounds);
        if (wanted)
            to.onFrame(result);
        if (encodes)
            spans.push_back({Lane::Encode, "encode", start, Clock::now(), result.frame.index});
        if (to.onSpans && !spans.empty())
            to.onSpans(spans);
        if (to.onProgress)
            to.onProgress(progress);
    });
}

} // namespace ocellus::runtime
