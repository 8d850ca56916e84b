#pragma once

#include "engine/batch/batch.h"
#include "engine/io/camera/camera_source.h"
#include "engine/io/camera/camera_stream.h"

namespace ocellus::batch {

/// What a batch on a camera needs besides a Batch.
struct LiveOptions {
    io::CameraSettings camera;
    io::Seconds buffer{10};  ///< How far the pipeline may fall behind before frames are dropped
    std::string recording;   ///< If not empty, the frames are also recorded there
    std::string dropLogPath; ///< If not empty, gets a CSV row for each gap in the measured frames
};

/// How a batch on a camera went. Its outputs are written whole, even after a failure.
struct LiveSummary {
    io::FrameCounts counts;
    Clock::duration meanDelay{}, maxDelay{}; ///< From a frame's arrival until its results were written
    io::FrameCounts recorded;
    std::string recordingText;
    std::optional<Error> failure; ///< Of the camera, the recording or the observer

    std::string describe() const;
};

/// Runs a Batch on a camera's frames as they arrive.
class LiveBatch {
public:
    /// Opens and sets up the camera, but takes no frame yet.
    LiveBatch(const std::string& input, LiveOptions options);
    LiveBatch(const std::string& input, std::unique_ptr<io::Camera> camera, LiveOptions options);

    const io::CameraState& camera() const { return stream_.state(); }

    /// For the Batch, whose frames may end at FrameSource::unknownCount.
    std::shared_ptr<io::Inputs> inputs() const;

    /// Like checkBatch().
    void check(const Batch& batch) const;

    /// Call it once. A stop ends the run in order: the frames that have arrived are measured, and the outputs written.
    /// An Error from the observer's onFrame does the same. Returns none if it was stopped before the camera started.
    std::optional<LiveSummary> run(runtime::Executor& executor, const Batch& batch, BatchObserver observer,
                                   const std::stop_token& stop);

private:
    LiveOptions options_;
    io::CameraStream stream_;
    std::shared_ptr<io::CameraSource> source_ =
        std::make_shared<io::CameraSource>(stream_.input(), camera().settings.rate, options_.buffer);
};

/// Throws if a step needs all frames before it gives a result.
void checkRunsLive(const Pipeline& pipeline);

/// Removes the decoding spans, which for a camera are mostly spent waiting for the frame.
void removeCameraWaits(std::vector<Span>& spans);

/// Without what would be wrong for a camera: a frame rate, which would replace its time stamps, and corrections.
analysis::MeasurementSettings liveSettingsOf(analysis::MeasurementSettings settings);

} // namespace ocellus::batch
