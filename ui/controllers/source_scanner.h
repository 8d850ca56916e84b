#pragma once

#include "engine/base/task_queue.h"
#include "engine/runtime/job.h"
#include "ui/model/source_list.h"

#include <QTimer>

namespace ocellus::controllers {

class DeviceController;

/// Runs a pipeline over a source's frames in the background, and reports to the UI thread. It remembers how far it got,
/// so a scan can be paused. It reopens the source, so that scrubbing does not seek its video decoder.
class SourceScanner : public QObject {
    Q_OBJECT

public:
    /// What to run, and where to report. No callback reaches the UI thread after stop().
    struct Scan {
        Pipeline pipeline;
        InputOverrides overrides;

        /// Called on a worker thread, to extract what is needed. The function that it returns runs on the UI thread.
        std::function<std::function<void()>(const FrameResult&)> onFrame;

        std::function<void(int frame, const Error&)> onSkipped;
        std::function<void(const runtime::JobEnd&)> onEnd;
        std::function<void(const runtime::Progress&)> onProgress; ///< Optional
        bool wantsPixels = false;
    };

    explicit SourceScanner(DeviceController& devices);
    ~SourceScanner() override { stop(); }

    /// Stops any running scan and, unless paused, continues from nextFrame().
    void start(const model::Source& source, Scan scan);
    void stop();

    /// Stops, and goes back to the first frame.
    void rewind();
    int nextFrame() const { return nextFrame_; }

    /// Emits due() after a delay that restarts with each call, so that nothing runs while a slider moves.
    void schedule() { delay_.start(); }

    /// Pausing stops the scan, and resuming schedules it.
    void setPaused(bool isPaused);

Q_SIGNALS:
    void due();

private:
    DeviceController& devices_;
    int nextFrame_ = 0;
    bool isPaused_ = false;
    QTimer delay_;
    std::stop_source stop_;
    TaskQueue opener_;
};

} // namespace ocellus::controllers
