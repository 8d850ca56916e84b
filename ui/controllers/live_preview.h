#pragma once

#include "engine/runtime/job.h"
#include "ui/controllers/camera_controller.h"
#include "ui/controllers/preview.h"
#include "ui/controllers/scan_results.h"

namespace ocellus::controllers {

class DeviceController;

/// Runs a pipeline on a live camera. Every frame is measured or counted as dropped, and the newest is shown whenever
/// the window is ready for one.
class LivePreview : public QObject {
    Q_OBJECT

public:
    /// Of the current run, up to the frame that is shown.
    struct Status {
        io::FrameCounts counts;
        double rate = 0;
        std::chrono::duration<double, std::milli> delay{}; ///< From arrival until painted; a moving average
    };

    LivePreview(CameraController& cameras, DeviceController& devices, std::shared_ptr<TaskQueue> releaseQueue)
        : cameras_(cameras), devices_(devices), releaseQueue_(std::move(releaseQueue))
    {
    }

    /// How the frames are measured and prepared for display.
    struct Options {
        analysis::MeasurementSettings measurementSettings;
        std::string referencePath;
        bool isComparing = false;
    };

    /// Replaces the current run. `job` is a preview of the camera's single image, and is run on its live frames too.
    void start(runtime::Job job, const Options& options);
    void stop();

    const Status& status() const { return status_; }

Q_SIGNALS:
    void started();

    /// The frames since the last signal, for statistics.
    void framesMeasured(const std::vector<ocellus::controllers::ScannedFrame>& frames);
    void previewReady(const ocellus::controllers::SharedPreview& unmeasured,
                      const ocellus::controllers::SharedPreview& measured);
    void failed(const ocellus::Error& error);

private:
    struct Run;

    void runOnCamera(const std::shared_ptr<Run>& run, runtime::Job job);

    /// Builds a preview of the newest result, unless one is still on its way to the screen. Thread-safe.
    void showNewest(const std::shared_ptr<Run>& run);
    void onPainted(const std::shared_ptr<Run>& run, Clock::time_point arrival);

    CameraController& cameras_;
    DeviceController& devices_;
    std::shared_ptr<TaskQueue> releaseQueue_;
    std::shared_ptr<Run> run_;
    Status status_;
    TaskQueue builder_;
};

} // namespace ocellus::controllers
