#pragma once

#include "engine/base/task_queue.h"
#include "engine/io/camera/camera_recorder.h"
#include "engine/io/camera/camera_source.h"
#include "engine/io/camera/camera_stream.h"
#include "ui/model/workspace.h"

namespace ocellus::controllers {

/// Opens, sets up and records the camera of a source, one at a time. Only the destructor waits for it.
///
/// A camera opens when the user asks, and never because a workspace names it. It closes when another source is shown,
/// unless it is being recorded. To the rest of the window, its source is a single image: the frame last shown.
class CameraController : public QObject {
    Q_OBJECT

public:
    enum class State { Closed, Opening, Live, Paused };

    explicit CameraController(model::Workspace& workspace);
    ~CameraController() override { close(); }

    State state() const { return state_; }

    /// Whether the current source's frames are to be measured and shown as they arrive.
    bool isLive() const { return state_ == State::Live && isCurrent(); }

    /// Whether the camera that is open, or opening, is the current source.
    bool isCurrent() const;

    /// Valid while it is live or paused.
    const io::CameraState& camera() const { return camera_; }

    /// Opens the current source's camera, or continues after a pause.
    void start();

    /// Keeps the frame that is shown. A recording goes on.
    void pause();
    void toggle() { isLive() ? pause() : start(); }

    void configure(const io::CameraSettings& settings);

    /// The frames from now on. The camera must be open.
    std::shared_ptr<io::CameraSource> subscribe(io::Seconds buffer) const;

    /// Makes it the single image of the camera's source.
    void keepFrame(Frame frame);

    /// Replaces a file of that name, so ask first.
    void startRecording(const std::string& path);
    void stopRecording();

    /// Null unless it is recording.
    const io::CameraRecorder* recorder() const { return recorder_.get(); }

Q_SIGNALS:
    /// The state, the camera's settings or the recorder have changed.
    void changed();

    /// It has gone live, or its settings have changed, so measuring must start again.
    void restarted();

    /// `path` is empty if no frame was recorded.
    void recordingEnded(const QString& path, const QString& message, bool isWhole);

private:
    void open(const model::Source& source);
    void goLive();
    void close();
    void closeIfUnused();
    void fail(const Error& error);

    /// Runs `action` on the UI thread, unless the camera has been closed by then. The result is thread-safe.
    std::function<void(std::function<void()>)> whileOpen();

    model::Workspace& workspace_;
    State state_ = State::Closed;
    int sourceId_ = 0;
    int opening_ = 0; ///< Counts the openings, to tell stale callbacks
    int keptFrames_ = 0;
    io::CameraState camera_;
    std::shared_ptr<io::CameraStream> stream_;
    std::shared_ptr<io::CameraRecorder> recorder_;
    TaskQueue worker_; ///< Opens, sets up and closes
};

} // namespace ocellus::controllers
