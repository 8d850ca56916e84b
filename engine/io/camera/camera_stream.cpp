#include "engine/io/camera/camera_stream.h"

#include "engine/data/camera_input.h"
#include "engine/platform/files.h"

#include <utility>

namespace ocellus::io {

CameraStream::CameraStream(std::string input, std::unique_ptr<Camera> camera, const CameraSettings& settings)
    : input_(std::move(input)), camera_(std::move(camera))
{
    configure(settings);
}

CameraStream::CameraStream(const std::string& input, const CameraSettings& settings)
    : CameraStream(input, platform::whileReading(input, [&] { return openCamera(cameraIdOf(input).value()); }),
                   settings)
{
}

void CameraStream::configure(const CameraSettings& settings)
{
    // A driver is used from one thread at a time. Meanwhile, frames wait in its own buffers.
    const bool wasRunning = thread_.joinable();
    thread_ = {};
    std::optional<Error> refusal;
    for (const std::function<void()>& action : std::initializer_list<std::function<void()>>{
             [&] { camera_->configure(settings); }, [this] { state_ = camera_->state(); }}) {
        try {
            action();
        } catch (const Error& error) {
            refusal = refusal.value_or(error);
        }
    }
    if (wasRunning)
        resume();
    if (refusal)
        throw refusal->withContext(fmt::format("Cannot set up \"{}\"", input_));
}

void CameraStream::start(Observer observer, FrameRange range)
{
    observer_ = std::move(observer);
    range_ = range;
    platform::whileReading(input_, [this] { camera_->start(); });
    resume();
}

void CameraStream::resume()
{
    clock_.restart(state_.settings.rate);
    if (const std::scoped_lock lock(mutex_); !hasEnded_)
        thread_ = std::jthread(std::bind_front(&CameraStream::run, this));
}

void CameraStream::stop()
{
    thread_ = {};
    end();
}

void CameraStream::feed(std::shared_ptr<FrameQueue> queue)
{
    const std::scoped_lock lock(mutex_);
    if (hasEnded_)
        queue->close();
    else
        queues_.push_back(std::move(queue));
}

std::optional<Error> CameraStream::failure() const
{
    const std::scoped_lock lock(mutex_);
    return failure_;
}

void CameraStream::run(const std::stop_token& stop)
{
    try {
        takeFrames(stop);
    } catch (...) {
        const Error error = currentError().withContext(fmt::format("\"{}\" stopped", input_));
        end(error);
        if (observer_.onFailure)
            observer_.onFailure(error);
    }
}

void CameraStream::takeFrames(const std::stop_token& stop)
{
    constexpr std::chrono::seconds patience(5);
    const Clock::time_point started = Clock::now();
    bool mayWarn = arrived_ == 0 && observer_.onWarning;
    while (!stop.stop_requested()) {
        std::optional<RawFrame> raw = camera_->next();
        if (!raw) {
            if (Clock::now() - started > patience && std::exchange(mayWarn, false))
                observer_.onWarning(fmt::format(
                    "\"{}\" has sent no frame yet. It may be waiting for a trigger, or a firewall may block it.",
                    input_));
            continue;
        }
        mayWarn = false;
        const CameraFrame frame = clock_.place(std::move(*raw), Clock::now());
        if (arrived_++ >= range_.begin) {
            const std::scoped_lock lock(mutex_);
            std::erase_if(queues_, [&](const std::shared_ptr<FrameQueue>& queue) { return !queue->push(frame); });
        }
        if (arrived_ == range_.end) {
            end();
            return;
        }
    }
}

void CameraStream::end(std::optional<Error> failure)
{
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(hasEnded_, true))
        failure_ = std::move(failure);
    for (const std::shared_ptr<FrameQueue>& queue : std::exchange(queues_, {}))
        queue->close();
}

} // namespace ocellus::io
