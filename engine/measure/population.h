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
        int sightings = 0, strides = 0;
        double sumOfSizes = 0, sumOfSpeeds = 0;
        bool isManual = false; ///< In any frame

        double size() const { return sumOfSizes / sightings; }
        std::optional<double> speed() const
        {
            return strides > 0 ? std::optional(sumOfSpeeds / strides) : std::nullopt;
        }
    };

    /// One frame.
    struct Moment {
        int frame = 0;
        double time = 0;
        int count = 0;
        double meanSize = 0;
    };

    /// Tracks that were seen in fewer frames are no members. With no number, one that is seen just once among lasting
    /// tracks is taken for a false circle.
    explicit Population(std::optional<int> leastFrames = 1) : leastFrames_(leastFrames) {}

    /// Whether its numbers are in the same units as those so far. Only then may it be added.
    bool accepts(const FrameResult& result) const;
    void add(const FrameResult& result);

    Layer kind() const { return kind_; }
    const Scale& scale() const { return scale_; }
    bool isTracked() const { return isTracked_; }
    const std::vector<Moment>& moments() const { return moments_; }

    /// By their numbers.
    const std::map<int, Track>& tracks() const { return tracks_; }
    bool isMember(const Track& track) const;

    /// Of the members.
    std::vector<double> sizes() const;
    std::optional<double> meanSpeed() const;
    std::size_t manualCount() const;

private:
    std::optional<int> leastFrames_;
    Layer kind_ = Layer::Circles;
    Scale scale_;
    bool isTracked_ = false;
    std::vector<Moment> moments_;
    std::map<int, Track> tracks_;
    std::size_t sightings_ = 0; ///< Of all tracks
    std::vector<double> untracked_;
    std::size_t untrackedManual_ = 0;
};

/// A population's frames, as a plot over time shows them.
struct TimeSeries {
    std::vector<Population::Moment> moments; ///< Evenly thinned, if there are more than a plot can show
    bool isTimed = false;                    ///< Else it goes by the frames' numbers

    static TimeSeries of(const Population& population);
    double placeOf(const Population::Moment& moment) const { return isTimed ? moment.time : moment.frame; }
};

/// One figure of a population's summary, as people read it.
struct SummaryLine {
    std::string_view label;
    std::string value;
};

/// Those that it has, with their units. `statistics` are those of its sizes.
std::vector<SummaryLine> summaryLinesOf(const Population& population, const Statistics& statistics);

} // namespace ocellus
