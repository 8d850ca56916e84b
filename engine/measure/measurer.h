#pragma once

#include "engine/measure/protocol.h"
#include "engine/measure/tracker.h"

namespace ocellus {

/// Turns what a pipeline found into measurements, for the window and for batches alike.
class Measurer {
public:
    /// What it must know of the pipeline.
    struct Method {
        std::optional<TrackRules> tracking;
        bool keepsPlaces = true; ///< Else the findings do not lie on the frame's own pixels, and get no brightness

        /// The part of such a frame that is searched.
        std::function<Box(Size)> viewOf = Box::of;
    };

    Measurer(Protocol protocol, Method method);

    /// Corrects, drops what does not count, measures and tracks. The frame must have its pixel size already, from its
    /// framing. With tracks, frames must come in order.
    FrameResult measure(FrameResult result);

    /// The same for a frame on its own, so with no track numbers.
    FrameResult measureAlone(FrameResult result) const;

    /// What measure() does after measureAlone().
    void track(FrameResult& result);

    /// The slow part, which no protocol changes, and which can therefore be done ahead.
    void prepare(FrameResult& result) const;

private:
    void calibrate(FrameResult& result) const;
    Box viewOf(const Frame& frame) const;
    void siftCircles(FrameResult& result) const;

    Protocol protocol_;
    Method method_;
    std::optional<Tracker> tracker_;
};

} // namespace ocellus
