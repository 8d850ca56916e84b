#pragma once

#include "engine/measure/quantities.h"
#include "engine/measure/statistics.h"

#include <map>

namespace ocellus {

/// The circles or the segments of many frames, as statistics see them: a tracked circle is one member, with its mean
/// size, however often it was seen.
class Population {
public:
    struct Track {
        int firstFrame = 0, lastFrame = 0;
        int observations = 0, strides = 0;
        double sumOfSizes = 0, sumOfSpeeds = 0;
        bool isManual = false; ///< In any frame

        double size() const { return sumOfSizes / observations; }
        std::optional<double> speed() const
        {
            return strides > 0 ? std::optional(sumOfSpeeds / strides) : std::nullopt;
        }
    };

    /// One frame.
    struct FrameSummary {
        int frame = 0;
        double time = 0;
        int count = 0;
        double meanSize = 0;
    };

    /// Tracks that were seen in fewer frames are no members. With no number, one that is seen just once among lasting
    /// tracks is taken for a false circle.
    explicit Population(std::optional<int> minFrames = 1) : minFrames_(minFrames) {}

    /// Whether its numbers are in the same units as those so far. Only then may it be added.
    bool accepts(const FrameResult& result) const;
    void add(const FrameResult& result);

    Layer kind() const { return kind_; }
    const UnitScale& scale() const { return scale_; }
    bool isTracked() const { return isTracked_; }
    const std::vector<FrameSummary>& frames() const { return frames_; }

    /// By their numbers.
    const std::map<int, Track>& tracks() const { return tracks_; }
    bool isCounted(const Track& track) const;

    /// Of the members.
    std::vector<double> sizes() const;
    std::optional<double> meanSpeed() const;
    std::size_t manualCount() const;

private:
    std::optional<int> minFrames_;
    Layer kind_ = Layer::Circles;
    UnitScale scale_;
    bool isTracked_ = false;
    std::vector<FrameSummary> frames_;
    std::map<int, Track> tracks_;
    std::size_t observations_ = 0; ///< Of all tracks
    std::vector<double> untracked_;
    std::size_t untrackedManual_ = 0;
};

/// A population's frames, as a plot over time shows them.
struct TimeSeries {
    std::vector<Population::FrameSummary> frames; ///< Evenly thinned, if there are more than a plot can show
    bool isTimed = false;                         ///< Else it goes by the frames' numbers

    static TimeSeries of(const Population& population);
    double xOf(const Population::FrameSummary& summary) const { return isTimed ? summary.time : summary.frame; }
};

/// One figure of a population's summary, as people read it.
struct SummaryLine {
    std::string_view label;
    std::string value;
};

/// Those that it has, with their units. `statistics` are those of its sizes.
std::vector<SummaryLine> summaryLinesOf(const Population& population, const Statistics& statistics);

} // namespace ocellus
