#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/analysis/tracker.h"

#include <map>

namespace ocellus::analysis {

/// Turns a pipeline's detections into measurements, for both the window and batch runs.
class Measurer {
public:
    /// What the Measurer needs to know about the pipeline.
    struct Method {
        std::optional<TrackingOptions> tracking;
        /// If false, detections are not aligned with the input pixels, so brightness is not measured.
        bool keepsCoordinates = true;

        /// The area that the detector searches in a frame of the given size.
        std::function<Box(Size)> searchAreaOf = Box::of;
    };

    Measurer(MeasurementSettings measurementSettings, Method method);

    /// Applies corrections and filters, measures and tracks. The frame must already have its pixel
    /// size override applied. With tracking, frames must come in order.
    FrameResult measure(FrameResult result);

    /// Like measure(), but for a frame on its own, so without track numbers.
    FrameResult measureWithoutTracking(FrameResult result) const;

    /// Applies corrections, and filters by region, score and column. That is enough for counting.
    FrameResult select(FrameResult result) const;

    /// What measure() does after measureWithoutTracking(). It also finds the frame's group.
    void track(FrameResult& result);

    /// Adds the measured columns. This is the slow part of measuring, and does not depend on MeasurementSettings, so it
    /// can be done ahead of time.
    void prepare(FrameResult& result) const;

private:
    void calibrate(FrameResult& result) const;
    void findGroup(FrameResult& result) const;
    Box searchAreaOf(const Frame& frame) const;

    /// Removes and returns the rows that score too low, or lie on an edge.
    Table takeExcluded(Table& table, const Frame& frame) const;

    MeasurementSettings measurementSettings_;
    Method method_;
    std::map<int, Tracker> trackers_; ///< By slice, since objects are followed over time within their own
    int lastTrack_ = 0;
};

} // namespace ocellus::analysis
