#pragma once

#include "engine/measure/measurement_settings.h"
#include "engine/measure/tracker.h"

namespace ocellus {

/// Turns what a pipeline found into measurements, for the window and for batches alike.
class Measurer {
public:
    /// What it must know of the pipeline.
    struct Method {
        std::optional<TrackingOptions> tracking;
        bool keepsCoordinates = true; ///< Else the findings do not lie on the frame's own pixels, and get no brightness

        /// The part of such a frame that is searched.
        std::function<Box(Size)> searchAreaOf = Box::of;
    };

    Measurer(MeasurementSettings measurementSettings, Method method);

    /// Corrects, drops what does not count, measures and tracks. The frame must have its pixel size already, from its
    /// framing. With tracks, frames must come in order.
    FrameResult measure(FrameResult result);

    /// The same for a frame on its own, so with no track numbers.
    FrameResult measureWithoutTracking(FrameResult result) const;

    /// What measure() does after measureWithoutTracking().
    void track(FrameResult& result);

    /// The slow part, which no protocol changes, and which can therefore be done ahead.
    void prepare(FrameResult& result) const;

private:
    void calibrate(FrameResult& result) const;
    Box searchAreaOf(const Frame& frame) const;
    void siftCircles(FrameResult& result) const;

    MeasurementSettings measurementSettings_;
    Method method_;
    std::optional<Tracker> tracker_;
};

} // namespace ocellus
