#pragma once

#include "engine/base/error.h"
#include "engine/data/frame.h"
#include "engine/io/camera/frame_queue.h"

#include <thread>

namespace ocellus::io {

/// Takes a camera's frames on a thread of its own, and passes each to every queue. So a slow pipeline cannot cost a
/// recording any frame. Errors name the camera.
class CameraStream {
public:
    /// Callbacks on the stream's thread. Both are optional.
    struct Observer {
        std::function<void(const Error&)> onFailure; ///< The queues are closed by then
        std::function<void(const std::string&)> onWarning;
    };

    /// `input` is the name that outputs give the camera, as in "camera:ID".
    CameraStream(std::string input, std::unique_ptr<Camera> camera, const CameraSettings& settings);

    /// Opens the camera that `input` names.
    CameraStream(const std::string& input, const CameraSettings& settings);

    ~CameraStream() { stop(); }
    CameraStream(const CameraStream&) = delete;
    CameraStream& operator=(const CameraStream&) = delete;

    const std::string& input() const { return input_; }

    // Call these from one thread at a time.

    const CameraState& state() const { return state_; }

    /// It may be called while frames are taken. After an error, state() tells which settings were applied.
    void configure(const CameraSettings& settings);

    /// Passes on only the frames in `range`, counted as they arrive, and then closes the queues.
    void start(Observer observer, FrameRange range = {0, FrameSource::unknownCount});

    /// Like end(), and waits for the thread.
    void stop();

    // These are thread-safe.

    /// The queue gets frames until it is closed.
    void feed(std::shared_ptr<FrameQueue> queue);

    /// Closes the queues, all after the same frame.
    void end() { end(std::nullopt); }

    /// Why the stream ended early, such as an unplugged camera.
    std::optional<Error> failure() const;

private:
    void run(const std::stop_token& stop);
    void takeFrames(const std::stop_token& stop);
    void resume();
    void end(std::optional<Error> failure);

    std::string input_;
    std::unique_ptr<Camera> camera_;
    CameraState state_;
    Observer observer_;
    FrameClock clock_;
    FrameRange range_;
    std::int64_t arrived_ = 0;

    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<FrameQueue>> queues_;
    std::optional<Error> failure_;
    bool hasEnded_ = false;
    std::jthread thread_;
};

} // namespace ocellus::io
