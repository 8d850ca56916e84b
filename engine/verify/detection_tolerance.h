#pragma once

#include "engine/core/geometry.h"

#include <map>
#include <string>

namespace ocellus {

/// In pixels: between the centres or the radii, and between the ends, whichever is more.
float distanceBetween(const Circle& a, const Circle& b);
float distanceBetween(const Segment& a, const Segment& b);

struct DetectionDifference {
    std::size_t wrong = 0;   ///< Lost, changed or added, with no excuse
    std::string description; ///< With the first of those

    bool agrees() const { return wrong == 0; }
};

/// How far each of a right device's findings may be from the reference's, and which may be missing or added.
class DetectionTolerance {
public:
    DetectionTolerance(Detections expected, Size image) : expected_(std::move(expected)), image_(image) {}

    /// Allows for what the reference itself lost, changed or added when its input was dithered.
    void widen(const Detections& dithered);

    DetectionDifference compare(const Detections& got) const;

private:
    template <typename Detection>
    DetectionDifference compareList(const Detections& got) const;

    Detections expected_;
    Size image_;

    /// For each kind and expected finding, its largest change in a dithered run, in tolerances. Infinite if it was
    /// lost.
    std::map<std::string_view, std::vector<float>> changes_;
    Detections added_; ///< By dithered runs
};

} // namespace ocellus
