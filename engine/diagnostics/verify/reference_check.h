#pragma once

#include "engine/diagnostics/verify/detection_tolerance.h"
#include "engine/diagnostics/verify/image_difference.h"

namespace ocellus::verify {

/// Compares a device's results with a CPU reference. If they differ, the reference is rerun on dithered inputs, and
/// only differences that it then shows itself are accepted. The device's output never widens the tolerance.
class ReferenceCheck {
public:
    /// Returns one result per input, or per output slice of a volume step. It must also accept float inputs.
    using Reference = std::function<std::vector<ops::ReferenceResult>(std::span<const Image> inputs)>;

    /// Runs the reference once. `operation` supplies the tolerances, and must outlive this object.
    ReferenceCheck(const ops::Operation& operation, std::vector<Image> inputs, Reference reference);

    /// The operation's own reference, for a step on these frames.
    static Reference referenceOf(const Step& step, std::span<const Frame> frames);

    /// Likewise, for a detector that searches the frames as one volume. It returns one result.
    static Reference referenceInVolume(const Step& step);

    const std::vector<ops::ReferenceResult>& expected() const { return expected_; }

    /// Compares with expected()[index]. May rerun the reference many times; later calls keep the widened tolerances.
    ImageDifference compare(const Image& got, std::size_t index = 0);
    DetectionDifference compare(const Detections& got, std::size_t index = 0);

private:
    void rerunUntilExplained(const std::function<std::size_t()>& countUnexplained);
    void rerun();

    const ops::Operation* operation_;
    std::vector<Image> inputs_;
    Reference reference_;
    std::vector<ops::ReferenceResult> expected_;

    /// The reference's results for the undithered inputs as floats. An operation may treat floats and integers
    /// differently.
    std::vector<ops::ReferenceResult> expectedForFloats_;

    SampleType resultType_ = SampleType::Float32;
    std::vector<PixelTolerance> pixels_;
    std::vector<DetectionTolerance> detections_;
    int reruns_ = 0;
};

} // namespace ocellus::verify
