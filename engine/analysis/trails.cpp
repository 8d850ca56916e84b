#include "engine/analysis/trails.h"

namespace ocellus::analysis {

void Trails::extend(const FrameResult& result)
{
    const int frame = result.frame.timePoint();
    const auto isOld = [frame](const Observation& observation) { return std::abs(frame - observation.frame) > frames; };
    std::erase_if(byTrack_, [&](const auto& entry) { return isOld(entry.second.back()); });

    const Table* table = result.detections.tracked();
    const std::vector<Point> centres = table ? table->centres() : std::vector<Point>();
    for (std::size_t row = 0; row < centres.size(); ++row) {
        const std::optional<double> track = table->number(Role::Track, row);
        if (!track)
            continue;
        std::deque<Observation>& observations = byTrack_[static_cast<int>(*track)];
        std::erase_if(observations, isOld);
        observations.push_back({frame, centres[row]});
    }
}

std::vector<std::vector<Point>> Trails::of(const FrameResult& latest) const
{
    std::vector<std::vector<Point>> trails;
    const Table* table = latest.detections.tracked();
    for (std::size_t row = 0; table && row < table->size(); ++row) {
        const auto known = byTrack_.find(static_cast<int>(table->number(Role::Track, row).value_or(0)));
        if (known != byTrack_.end() && known->second.size() > 1)
            std::ranges::transform(known->second, std::back_inserter(trails.emplace_back()), &Observation::position);
    }
    return trails;
}

} // namespace ocellus::analysis
