#pragma once

#include "engine/core/frame.h"

#include <complex>

namespace ocellus {

struct AssignmentEdge;

struct TrackingOptions {
    std::optional<double> maxMove; ///< Pixels in one frame; by the circles' size if it is not given
    int maxGap = 0;                ///< Frames in a row that a circle may be missing from
    std::optional<int> minFrames;  ///< For a track to count in statistics
};

/// Links circles from frame to frame, as they come. It keeps only the tracks that may still go on.
///
/// Each link is scored by how much likelier it is than a new circle, and the best set of links is taken. How steadily
/// circles move, and how exactly they keep their size, is learnt from the links so far.
class Tracker {
public:
    explicit Tracker(const TrackingOptions& rules) : rules_(rules) {}

    /// Fills in the track and the stride in the facts of its circles. They come and go at the border of `view`. A frame
    /// of another sequence starts afresh, though with new numbers.
    void link(FrameResult& result, const Box& view);

private:
    using Vector = std::complex<double>;

    /// When a frame was taken.
    struct Instant {
        int index = 0;
        double time = 0;
        double periods = 0; ///< Whole frame periods since the sequence began, those of dropped frames included
    };

    struct Track {
        int number = 0;
        Vector place, velocity;
        double radius = 0;
        int observations = 1;
        Instant seen;           ///< Last
        bool isVague = false;   ///< The border hid much of it then
        bool hasJumped = false; ///< So its velocity is a guess
    };

    /// What has been learnt. Spreads are variances along one axis.
    struct MotionModel {
        std::optional<double> missSpread; ///< Of the predictions, over one frame
        std::optional<double> sizeSpread;
        std::optional<double> flowSpread; ///< Of the tracks' velocities about `flow`
        Vector flow;
        double carried = 1, offered = 1; ///< Their ratio is the share of its velocity that a circle keeps
        double jumps = 0.3, moves = 30;  ///< Their ratio is the share of moves that are not foreseen at all

        double inertia() const { return std::clamp(carried / offered, 0.0, 1.0); }
    };

    struct Scene;

    void advanceTo(const Frame& frame);
    double periodsSince(const Track& track) const { return now_.periods - track.seen.periods; }
    Vector strideOf(const Track& track) const;
    double missSpreadOf(const Track& track, const Scene& scene) const;
    bool isJump(const Track& track, Vector place, const Scene& scene) const;
    double jumpCostOf(const Track& track, Vector place, const Scene& scene) const;
    std::vector<AssignmentEdge> bidsOf(const Track& track, const Scene& scene) const;
    std::vector<std::optional<int>> linksIn(const Scene& scene) const;
    void learnFlow(std::span<const std::optional<int>> links, const Scene& scene);
    void learn(std::span<const std::optional<int>> links, const Scene& scene);

    TrackingOptions rules_;
    std::vector<Track> tracks_;
    MotionModel model_;
    Instant now_;
    int lastNumber_ = 0;
    std::optional<int> sequenceStart_;
};

} // namespace ocellus
