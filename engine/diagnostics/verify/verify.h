#pragma once

#include "engine/opencl/device_info.h"
#include "engine/runtime/job.h"

namespace ocellus::runtime {
class Executor;
}

namespace ocellus::verify {

/// The verification result of one step, for the frame with the largest error.
struct StepVerdict {
    enum class Outcome { Unchecked, Agrees, Differs };

    int step = 0; ///< Index in the pipeline
    std::string_view operation;
    Outcome outcome = Outcome::Unchecked;
    int frame = 0;
    double error = 0; ///< The largest pixel error, or the number of wrong detections
    std::string detail;
    Image difference;   ///< The absolute errors. Empty for a detector.
    Point worstPixel{}; ///< In `difference`

    /// As in "Step 2, gaussian, agrees: on frame 0, largest error …".
    std::string describe() const;

    /// The file extension selects the format.
    void saveDifference(const std::string& path) const;
};

/// The input of verify().
struct VerifyRequest {
    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    Pipeline pipeline;

    /// A user's kernel has no reference, so it is compared with a run on another CPU device from this list.
    std::vector<opencl::DeviceInfo> devices;
    bool skipsUnreadable = false;
    std::stop_token stop;
    std::function<void(const runtime::Progress&)> onProgress;
    InputOverrides overrides; ///< Only the pixel sizes are used
};

/// Compares each enabled step on the device with its CPU reference. Both get the device's output of the previous step.
/// Volume steps get only the first frames, to limit the volume's size. Blocks; returns nullopt if stopped.
std::optional<std::vector<StepVerdict>> verify(runtime::Executor& executor, const VerifyRequest& request);

/// Among verdicts with a difference image: the first that differs, or else the one with the largest error. Null if none
/// has an image.
const StepVerdict* worstImageVerdict(std::span<const StepVerdict> verdicts);

} // namespace ocellus::verify
