#pragma once

#include "engine/base/error.h"
#include "engine/io/camera/frame_queue.h"
#include "engine/platform/new_file.h"

#include <thread>

namespace ocellus::io {

/// Records a camera's frames without loss, on a thread of its own, as raw video in FFmpeg's NUT container. NUT keeps a
/// time stamp of any precision beside each frame and needs no index, so the file is valid after every frame.
class CameraRecorder {
public:
    static constexpr std::string_view extension = ".nut";

    /// Throws if the file exists or cannot be made. `onFailure` is called on the recorder's thread if writing fails, as
    /// on a full disk. The file then ends with its last whole frame.
    CameraRecorder(const std::string& path, std::function<void(const Error&)> onFailure);

    ~CameraRecorder() { finish(); }
    CameraRecorder(const CameraRecorder&) = delete;
    CameraRecorder& operator=(const CameraRecorder&) = delete;

    const std::string& path() const { return file_->path(); }

    /// For CameraStream::feed().
    const std::shared_ptr<FrameQueue>& queue() const { return queue_; }

    /// Up to the latest frame in the file. Thread-safe.
    FrameCounts counts() const;

    /// Closes the queue, and waits until its frames are on the disk. Returns the failure, if there was one.
    std::optional<Error> finish();

private:
    void record();

    std::unique_ptr<platform::NewFile> file_;
    std::function<void(const Error&)> onFailure_;
    std::shared_ptr<FrameQueue> queue_ = std::make_shared<FrameQueue>(Seconds::max());
    mutable std::mutex mutex_;
    FrameCounts counts_;
    std::optional<Error> failure_;
    std::jthread thread_;
};

/// As in "Recorded 250 frames in "a.nut", with none dropped."
std::string describeRecording(const CameraRecorder& recorder);

} // namespace ocellus::io
