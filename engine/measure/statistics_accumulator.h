#pragma once

#include "engine/measure/population.h"

namespace ocellus {

/// A run's statistics, for each source and for all together. A source is a file, or with tracks a whole sequence.
class StatisticsAccumulator {
public:
    struct Entry {
        std::string source;
        Layer kind = Layer::Circles;
        UnitScale scale;
        std::size_t frames = 0;
        bool isTracked = false;
        Statistics statistics;
        std::optional<double> meanSpeed;
        std::size_t manual = 0;

        static Entry of(std::string source, const Population& population);
    };

    explicit StatisticsAccumulator(std::optional<int> minFrames)
        : minFrames_(minFrames), latest_(minFrames), all_(minFrames)
    {
    }

    /// Frames come in order.
    void add(const FrameResult& result);

    std::vector<Entry> entries() const;

    /// None if the sources are not all in the same units.
    const std::optional<Population>& all() const { return all_; }

private:
    std::optional<int> minFrames_;
    std::vector<Entry> closed_;
    std::optional<int> start_; ///< Of the latest source
    std::string source_;
    Population latest_;
    std::optional<Population> all_;
};

} // namespace ocellus
