#pragma once

#include "engine/cl/device_info.h"
#include "engine/run/job.h"

namespace ocellus {

class Executor;

/// Of one step, on the frame where it did worst.
struct StepVerdict {
    enum class Outcome { Unchecked, Agrees, Differs };

    int step = 0; ///< Its place in the pipeline
    std::string_view operation;
    Outcome outcome = Outcome::Unchecked;
    int frame = 0;
    double error = 0; ///< The largest, or how many findings have no partner
    std::string detail;
    Image difference;   ///< Empty for a detector
    Point worstPixel{}; ///< In that picture

    /// As in "Step 2, gaussian, agrees: on frame 0, largest error …".
    std::string describe() const;

    /// In the format that the name's ending asks for.
    void saveDifference(const std::string& path) const;
};

struct VerifyRequest {
    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    Pipeline pipeline;

    /// A person's kernel has no reference, and is checked against its own run on another CPU device among these.
    std::vector<DeviceInfo> devices;
    bool skipsUnreadable = false;
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress;
};

/// Runs each enabled step on the device and by its reference, both on what the device made of the step before. Volume
/// steps get only as many of the first frames as make a modest volume. It waits, and gives none if it was stopped.
std::optional<std::vector<StepVerdict>> verify(Executor& executor, const VerifyRequest& request);

/// Of those with a picture, the first that differs, or else the one whose error is largest. Null if there is none.
const StepVerdict* worstImageVerdict(std::span<const StepVerdict> verdicts);

} // namespace ocellus
