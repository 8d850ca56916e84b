#pragma once

#include "engine/base/geometry.h"
#include "engine/data/detections.h"

#include <map>
#include <string>

namespace ocellus::verify {

/// In pixels. For circles, the larger of the centre distance and the radius difference. For segments, the larger of the
/// two end point distances.
float distanceBetween(const Circle& a, const Circle& b);
float distanceBetween(const Ellipse& a, const Ellipse& b);
float distanceBetween(const Segment& a, const Segment& b);

/// The result of comparing a device's detections with the reference's.
struct DetectionDifference {
    std::size_t wrong = 0;   ///< Detections that are missing, changed or added beyond the tolerance
    std::string description; ///< The counts, and the first wrong detection

    bool agrees() const { return wrong == 0; }
};

/// The reference's detections, with how far a correct device's may deviate and which may be missing or added.
class DetectionTolerance {
public:
    DetectionTolerance(Detections expected, Size image) : expected_(std::move(expected)), image_(image) {}

    /// Also accepts whatever the reference itself lost, changed or added on a dithered input.
    void widen(const Detections& dithered);

    DetectionDifference compare(const Detections& got) const;

private:
    DetectionDifference compareTable(const Table& found, const Table& wanted) const;

    Detections expected_;
    Size image_;

    /// For each kind and each expected detection: its largest change in any dithered run, as a multiple of the
    /// tolerance. Infinite if a run lost it.
    std::map<const Schema*, std::vector<float>> changes_;
    Detections added_; ///< Detections that only dithered runs found
};

} // namespace ocellus::verify
