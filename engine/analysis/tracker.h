#pragma once

#include "engine/data/frame.h"

#include <complex>

namespace ocellus::analysis {

struct AssignmentEdge;

/// The settings of a Tracker.
struct TrackingOptions {
    std::optional<double> maxMove;            ///< In pixels per frame; if not given, derived from the particles' size
    int maxGap = 0;                           ///< Consecutive frames in which a particle may be missing
    std::optional<int> minFrames;             ///< The length that a track needs to count in statistics
    std::optional<double> maxMoveMicrometres; ///< Instead of `maxMove`
    int step = 0;                             ///< The index of the track step
    bool removesDrift = false;                ///< From the trajectories
};

/// Links particles into tracks, one frame at a time. It keeps only the tracks that can still continue.
///
/// Each link is scored by its likelihood relative to a new track, and the best set of links is chosen. The variance of
/// the particles' motion and size is learnt from earlier links.
class Tracker {
public:
    explicit Tracker(const TrackingOptions& options) : options_(options) {}

    /// Adds the columns that link() fills.
    static void addColumns(Table& table);

    /// Fills in the track and the motion of each row of the tracked table. Particles may enter and leave at the border
    /// of `view`. A frame from another sequence resets the tracker, but track numbers are not reused. `lastNumber` is
    /// the highest track number given so far.
    void link(FrameResult& result, const Box& view, int& lastNumber);

private:
    using Vector = std::complex<double>;

    /// When a frame was taken.
    struct Instant {
        int index = 0; ///< Of the time point
        double time = 0;
        double periods = 0; ///< Whole frame periods since the sequence began, including dropped frames
    };

    struct Track {
        int number = 0;
        Vector position, velocity;
        double radius = 0;
        int observations = 1;
        Instant seen;             ///< The last observation
        bool isUncertain = false; ///< Much of it was outside the view when last seen
        bool hasJumped = false;   ///< Its last move was unpredicted, so its velocity is unreliable
        Mask mask;                ///< When last seen, if it has one
    };

    /// Motion statistics learnt from earlier links. Variances are per axis.
    struct MotionModel {
        std::optional<double> errorVariance; ///< Of the prediction error over one frame
        std::optional<double> sizeVariance;
        std::optional<double> flowVariance; ///< Of the tracks' velocities about `flow`
        Vector flow;
        double velocityCorrelation = 1,
               velocityPower = 1;       ///< Their ratio is the fraction of its velocity that a particle keeps
        double jumps = 0.3, moves = 30; ///< Their ratio is the fraction of moves that are unpredictable

        double inertia() const { return std::clamp(velocityCorrelation / velocityPower, 0.0, 1.0); }
    };

    struct Scene;

    void advanceTo(const Frame& frame);
    double periodsSince(const Track& track) const { return now_.periods - track.seen.periods; }
    Vector expectedMoveOf(const Track& track) const;
    double errorVarianceOf(const Track& track, const Scene& scene) const;
    bool isJump(const Track& track, Vector position, const Scene& scene) const;
    double jumpCostOf(const Track& track, Vector position, const Scene& scene) const;
    double overlapGainOf(const Track& track, int particle, const Scene& scene) const;
    std::vector<AssignmentEdge> candidatesOf(const Track& track, const Scene& scene) const;
    std::vector<std::optional<int>> linksIn(const Scene& scene) const;
    void findCommonMove(const Scene& scene);
    void learnFlow(std::span<const std::optional<int>> links, const Scene& scene);
    void learn(std::span<const std::optional<int>> links, const Scene& scene);

    TrackingOptions options_;
    std::vector<Track> tracks_;
    MotionModel model_;
    Instant now_;

    std::optional<int> sequenceStart_;
};

} // namespace ocellus::analysis
