#pragma once

#include "engine/verify/detection_tolerance.h"
#include "engine/verify/image_difference.h"

namespace ocellus {

/// Compares a device's results with a reference's. Where they differ, the reference runs again on dithered inputs, and
/// only what it then changes itself is excused. The device has no say in that.
class ReferenceCheck {
public:
    /// One result for each input, or for each slice that a volume step makes. It must take inputs of floats too.
    using Reference = std::function<std::vector<ReferenceResult>(std::span<const Image> inputs)>;

    /// Runs the reference once. The operation, which must outlive this, gives the tolerances.
    ReferenceCheck(const Operation& operation, std::vector<Image> inputs, Reference reference);

    /// The operation's own reference, for a step on these frames.
    static Reference referenceOf(const Step& step, std::span<const Frame> frames);

    const std::vector<ReferenceResult>& expected() const { return expected_; }

    /// With the result of that index. Each may run the reference many times, and what that shows is kept for the next.
    ImageDifference compare(const Image& got, std::size_t index = 0);
    DetectionDifference compare(const Detections& got, std::size_t index = 0);

private:
    void rerunUntilExplained(const std::function<std::size_t()>& countUnexplained);
    void rerun();

    const Operation* operation_;
    std::vector<Image> inputs_;
    Reference reference_;
    std::vector<ReferenceResult> expected_;

    /// Of the inputs as floats, with no dither: an operation may treat floats otherwise than integers.
    std::vector<ReferenceResult> ofPlainFloats_;

    SampleType resultType_ = SampleType::Float32;
    std::vector<PixelTolerance> pixels_;
    std::vector<DetectionTolerance> detections_;
    int reruns_ = 0;
};

} // namespace ocellus
