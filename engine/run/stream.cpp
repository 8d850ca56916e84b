#include "engine/run/stream.h"

namespace ocellus {
namespace {

struct Decoded {
    Frame frame;
    Span span;
};

std::future<Decoded> startDecoding(Errand& errand, int index)
{
    Workshop& workshop = errand.workshop;
    WorkerPool& pool = errand.job().source->frameRate() ? workshop.videoDecoder : workshop.decoders;
    return errand.runOn(pool, [&device = workshop.device, index](const Job& job) -> Decoded {
        const Clock::time_point start = Clock::now();
        Frame frame = job.source->read(index, [&](std::size_t bytes) { return device.pinnedMemory(bytes); });
        const std::size_t bytes = frame.image.bytes().size();
        return {std::move(frame),
                {Lane::Decode, "decode", start, Clock::now(), index, -1, WorkerPool::currentThread(), bytes}};
    });
}

Routine applyFraming(Errand& errand, FrameResult& result)
{
    const auto& [pixelSize, bounds] = errand.job().framing;
    Frame& frame = result.frame;
    if (pixelSize)
        frame.setPixelSize(*pixelSize);
    const Box whole = Box::of(frame.image.shape().size());
    const Box wanted = bounds.value_or(whole).within(whole);
    if (wanted.isEmpty())
        throw Error(Fault::Usage, "No region lies within \"{}\", which is {}×{}.", frame.source, whole.width(),
                    whole.height());
    result.isPart = wanted != whole;
    const int margin = regionMarginOf(errand.job().pipeline);
    const Box part =
        Box{wanted.left - margin, wanted.top - margin, wanted.right + margin, wanted.bottom + margin}.within(whole);
    if (part == whole)
        co_return;
    const auto cut = [image = frame.image, part](const Job& /*job*/) { return image.cut(part); };
    std::future<Image> cutting = errand.runOn(errand.workshop.decoders, cut);
    result.picture = co_await cutting;
    result.mapping = {1, 1.0 * part.left, 1.0 * part.top};
}

/// Cuts off the margin that a detector needed round the regions of interest.
void trimToBounds(FrameResult& result, const Box& bounds)
{
    const Box computed = Box::of(result.picture.shape().size());
    const Box wanted =
        bounds.movedBy(-static_cast<int>(result.mapping.x), -static_cast<int>(result.mapping.y)).within(computed);
    if (wanted == computed)
        return;
    result.picture = result.picture.cut(wanted);
    result.mapping = result.mapping.then({1, 1.0 * wanted.left, 1.0 * wanted.top});
}

std::string describe(const PixelFormat& format)
{
    return fmt::format("{}×{} {} {}", format.shape.width, format.shape.height,
                       format.shape.channels == 1 ? "grey" : "RGB", nameOf(format.type));
}

} // namespace

Stream::Stream(Errand& errand, Course course, PipelineResolver& resolver)
    : errand_(errand), course_(std::move(course)), resolver_(resolver),
      frames_(course_.from ? FrameRange{0, course_.from->format().depth} : errand.job().frames),
      reuse_(course_.from || course_.gathers || frames_.size() > 1 ? Reuse::Nothing : errand.job().reuse)
{
}

std::optional<int> Stream::indexOfTurn(int turn) const
{
    if (errand_.job().deal)
        return errand_.job().deal();
    return turn < frames_.size() ? std::optional(frames_.begin + turn) : std::nullopt;
}

Routine Stream::run()
{
    errand_.isLong |= frames_.size() > 1;
    for (int turn = 0; true;) {
        co_await until([this] { return underWay_ < mostUnderWay_; });
        if (const std::optional<int> index = indexOfTurn(turn)) {
            ++underWay_;
            errand_.crew.add(carryOrFailInTurn(turn++, *index));
        } else if (errand_.job().deal && underWay_ > 0) {
            co_await until([this, before = underWay_] { return underWay_ < before; });
        } else {
            break;
        }
    }
    co_await until([this] { return underWay_ == 0; });
    if (volume_)
        volume_->complete();
}

Routine Stream::carryOrFailInTurn(int turn, int index)
{
    std::optional<Error> failure;
    try {
        co_await carry(turn, index);
        co_return;
    } catch (const Error& error) {
        if (error.isBreakdown())
            throw;
        failure = error;
    }
    co_await until([this, turn] { return nextToArrive_ >= turn; });
    std::future<void> earlierDeliveries = errand_.deliver([](const Job& /*job*/) {});
    co_await earlierDeliveries;
    throw Error(*failure);
}

Routine Stream::carry(int turn, int index)
{
    Cargo cargo;
    std::optional<Error> unreadable;
    co_await fetch(index, cargo, unreadable);

    co_await until([this, turn] { return nextToStart_ == turn && flying_ < mostFlying_; });
    if (!unreadable) {
        std::optional<Steps> resolved;
        if (resolver_.dependsOnFrames())
            co_await resolveSteps(cargo.result.frame, resolved);
        const Steps& steps = resolved ? *resolved : course_.steps;
        Destination destination = prepare(cargo, steps);
        destination.onEnqueued = [this, turn] { nextToStart_ = std::max(nextToStart_, turn + 1); };
        ++flying_;
        const std::string source = cargo.result.frame.source; // The flight may move the frame away.
        try {
            co_await fly(errand_, steps, cargo, destination);
        } catch (const Error& error) {
            // What a step refuses only after the first frame is that frame's fault, so it is named.
            if (error.step() && index > 0 && frames_.size() > 1)
                throw error.within(fmt::format("\"{}\", frame {}", source, index));
            throw;
        }
        --flying_;
        if (reuse_ != Reuse::Nothing)
            errand_.workshop.memo.progress = std::move(cargo.progress);
    } else {
        ++nextToStart_;
    }

    co_await until([this, turn] { return nextToArrive_ == turn; });
    if (volume_ && !unreadable)
        volume_->add(cargo.result);
    std::future<void> delivery = deliver(index, std::move(cargo.result), unreadable);
    ++nextToArrive_;
    if (delivery.valid())
        co_await delivery;
    --underWay_;
}

Routine Stream::fetch(int index, Cargo& cargo, std::optional<Error>& unreadable)
{
    if (course_.from) {
        cargo = {course_.from->slices()[index], course_.from, index};
        co_return;
    }
    Memo& memo = errand_.workshop.memo;
    Frame& frame = cargo.result.frame;
    if (reuse_ != Reuse::Nothing && memo.frame) {
        frame = *memo.frame;
    } else if (std::optional<Frame> ready = errand_.job().source->ready(index)) {
        frame = std::move(*ready);
    } else {
        std::future<Decoded> decoding = startDecoding(errand_, index);
        try {
            Decoded decoded = co_await decoding;
            frame = std::move(decoded.frame);
            if (errand_.isTimed())
                errand_.spans[index].push_back(decoded.span);
        } catch (const Error& error) {
            if (!errand_.job().onSkipped)
                throw;
            unreadable = error;
        }
    }
    cargo.result.picture = frame.image;
    if (reuse_ != Reuse::Nothing && !unreadable) {
        memo.frame = frame;
        cargo.progress = memo.progress;
    }
    if (!unreadable && errand_.job().framing != Framing())
        co_await applyFraming(errand_, cargo.result);
}

Routine Stream::resolveSteps(const Frame& frame, std::optional<Steps>& steps)
{
    try {
        co_await resolver_.resolveFor(frame);
    } catch (const Error& error) {
        throw frame.sequenceStart() > 0 ? error.within(fmt::format("\"{}\"", frame.origin.sequence)) : error;
    }
    steps = course_.steps;
    for (int i = 0; i < std::ssize(steps->list); ++i) {
        if (steps->list[i].enabled)
            steps->list[i] = resolver_.pipeline()[steps->first + i];
    }
}

Destination Stream::prepare(const Cargo& cargo, const Steps& steps)
{
    Workshop& workshop = errand_.workshop;
    const PixelFormat format = cargo.format();
    // Three frames keep the three queues busy. Small ones are over so soon that more must be waiting behind them.
    constexpr std::size_t queuedBytes = std::size_t{16} << 20;
    constexpr std::size_t ringBytes = std::size_t{1} << 30;
    mostFlying_ = static_cast<int>(std::clamp<std::size_t>(queuedBytes / format.bytes(), 3, 8));
    const std::size_t bytesInAndOut = format.bytes() + format.shape.samples() * sizeof(float);
    mostUnderWay_ = static_cast<int>(
        std::clamp<std::size_t>(ringBytes / bytesInAndOut, 1, workshop.decoderCount + mostFlying_ + 1));

    if (slices_ == 0 && course_.onFirstFrame)
        course_.onFirstFrame(cargo);
    if (course_.gathers) {
        const Plan plan = workshop.planner.plan(steps, format, true);
        if (!volume_) {
            const FrameResult first{.frame = cargo.result.frame, .mapping = cargo.result.mapping.then(plan.mapping)};
            volume_ = Volume::make(workshop, {plan.output, frames_.size() - nextToStart_, first.pixelSizeOfPicture()},
                                   plan.need(false).total, *course_.gathers);
            if (course_.onVolume)
                course_.onVolume(volume_);
        }
        if (plan.output != volume_->format().slice) {
            throw Error(
                Fault::Usage,
                "A volume's slices must be alike, but frame {}, from \"{}\", is {}, and those before it are {}.",
                cargo.result.frame.index, cargo.result.frame.source, describe(plan.output),
                describe(volume_->format().slice));
        }
    }
    return {course_.delivers && errand_.job().wantsPixels, volume_.get(), slices_++, reuse_, frames_.size() == 1};
}

std::future<void> Stream::deliver(int index, FrameResult result, const std::optional<Error>& unreadable)
{
    const Job& job = errand_.job();
    const bool wanted = course_.delivers && job.onFrame && !unreadable;
    if (!wanted && !unreadable && !job.onHeadway && !job.onSpans)
        return {};
    if (!job.wantsPixels) {
        result.picture = result.frame.image;
        result.mapping = {};
        result.isPart = false;
    }
    const Headway headway{course_.delivers ? Headway::Unit::Frames : Headway::Unit::Slices, index - frames_.begin + 1,
                          frames_.size()};
    std::vector<Span> spans = errand_.takeSpans(unreadable ? index : result.frame.index);
    return errand_.deliver([=, result = std::move(result), spans = std::move(spans),
                            encodes = course_.delivers && !unreadable](const Job& to) mutable {
        const Clock::time_point start = Clock::now();
        if (unreadable)
            to.onSkipped(index, *unreadable);
        if (wanted && result.isPart)
            trimToBounds(result, *to.framing.bounds);
        if (wanted)
            to.onFrame(result);
        if (encodes)
            spans.push_back({Lane::Encode, "encode", start, Clock::now(), result.frame.index});
        if (to.onSpans && !spans.empty())
            to.onSpans(spans);
        if (to.onHeadway)
            to.onHeadway(headway);
    });
}

} // namespace ocellus
