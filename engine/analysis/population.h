#pragma once

#include "engine/analysis/quantities.h"
#include "engine/analysis/statistics.h"
#include "engine/analysis/trajectories.h"

#include <map>

namespace ocellus::analysis {

/// Collects the sized detections of many frames for statistics. A tracked object counts once, with its mean size,
/// however often it was seen. Any other column can take the place of the size.
class Population {
public:
    /// The running totals of one track.
    struct Track {
        int firstFrame = 0, lastFrame = 0;
        int observations = 0, speedSamples = 0;
        double sumOfSizes = 0, sumOfSpeeds = 0;
        bool isManual = false;              ///< Set manually in at least one frame
        std::vector<double> sumsOfAveraged; ///< For each of averagedQuantitiesOf()

        double size() const { return sumOfSizes / observations; }
        std::optional<double> speed() const
        {
            return speedSamples > 0 ? std::optional(sumOfSpeeds / speedSamples) : std::nullopt;
        }
    };

    /// The count and mean size in one frame.
    struct FrameSummary {
        int frame = 0;
        double time = 0;
        int count = 0;
        double meanSize = 0;
    };

    /// Tracks seen in fewer than `minFrames` frames are not counted. With no value, a track that is seen only once
    /// among long-lasting tracks is treated as a false detection.
    ///
    /// `column` names the quantity to collect, if that is not the size. Rows that lack its value are left out.
    explicit Population(std::optional<int> minFrames = 1, std::string column = {})
        : minFrames_(minFrames), column_(std::move(column))
    {
    }

    /// Whether the result has the same units as those added so far, which add() requires.
    bool accepts(const FrameResult& result) const;

    /// Throws if its main table lacks the column.
    void add(const FrameResult& result);

    /// Null until a frame with a sized table has been added.
    const Schema* schema() const { return schema_; }
    const UnitScale& scale() const { return scale_; }
    bool isTracked() const { return isTracked_; }
    const Trajectories& trajectories() const { return trajectories_; }

    /// Of the collected quantity, as in "diameter" and "µm".
    std::string_view measureName() const { return measure_.name; }
    Dimension dimension() const { return measure_.dimension; }
    std::string unit() const { return scale_.symbol(measure_.dimension); }
    bool isOfSize() const { return measure_.role == Role::Size; }

    const std::vector<FrameSummary>& frames() const { return frames_; }

    /// Keyed by track number.
    const std::map<int, Track>& tracks() const { return tracks_; }
    bool isCounted(const Track& track) const;

    /// The sizes of the counted tracks and of all untracked detections.
    std::vector<double> sizes() const;
    std::optional<double> meanSpeed() const;

    /// The mean of each of averagedQuantitiesOf(), over the same objects as sizes(). Empty if there are none.
    std::vector<double> averages() const;
    std::size_t manualCount() const;

private:
    std::optional<int> minFrames_;
    std::string column_;
    Field measure_;
    Trajectories trajectories_;
    const Schema* schema_ = nullptr;
    UnitScale scale_;
    bool isTracked_ = false;
    std::vector<FrameSummary> frames_;
    std::map<int, Track> tracks_;
    std::size_t observations_ = 0; ///< Summed over all tracks
    std::vector<double> untracked_;
    std::vector<double> untrackedSumsOfAveraged_;
    std::size_t untrackedManual_ = 0;
};

/// A population's per-frame values, for a plot over time.
struct TimeSeries {
    std::vector<Population::FrameSummary> frames; ///< Evenly subsampled if there are more than a plot can show
    bool isTimed = false;                         ///< If false, the x axis is the frame number

    static TimeSeries of(const Population& population);
    double xOf(const Population::FrameSummary& summary) const { return isTimed ? summary.time : summary.frame; }
};

/// One formatted line of a population's summary.
struct SummaryLine {
    std::string_view label;
    std::string value;
};

/// The summary lines that apply, with units. `statistics` must be those of population.sizes().
std::vector<SummaryLine> summaryLinesOf(const Population& population, const Statistics& statistics);

} // namespace ocellus::analysis
