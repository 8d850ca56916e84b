#pragma once

#include "engine/analysis/population.h"

namespace ocellus::analysis {

/// Accumulates a run's statistics, per source and overall. A source is a file, or with tracking a whole sequence.
class StatisticsAccumulator {
public:
    /// The statistics of one source.
    struct Entry {
        std::string source;
        const Schema* schema = nullptr;
        UnitScale scale;
        std::size_t frames = 0;
        bool isTracked = false;
        Statistics statistics;
        std::optional<double> meanSpeed;
        std::size_t manual = 0;
        std::vector<double> averages; ///< See Population::averages()
        std::string_view measure;
        Dimension dimension = Dimension::Length;
        bool isOfSize = true;
        std::optional<double> diffusion;                       ///< Only if the motion looks diffusive
        std::vector<std::pair<std::size_t, double>> crossings; ///< For each counting line: the count and the rate
        std::string group;

        static Entry of(std::string source, const Population& population);
    };

    explicit StatisticsAccumulator(std::optional<int> minFrames)
        : minFrames_(minFrames), latest_(minFrames), all_(minFrames)
    {
    }

    /// Frames must come in order.
    void add(const FrameResult& result);

    std::vector<Entry> entries() const;

    /// None if the sources are not all in the same units.
    const std::optional<Population>& all() const { return all_; }

private:
    Entry latestEntry() const;

    std::optional<int> minFrames_;
    std::vector<Entry> closed_;
    std::optional<int> start_; ///< The first frame of the latest source
    std::string source_, group_;
    Population latest_;
    std::optional<Population> all_;
};

} // namespace ocellus::analysis
