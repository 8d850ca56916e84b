#include "engine/analysis/trails.h"

namespace ocellus::analysis {

void Trails::extend(const FrameResult& result)
{
    const int frame = result.frame.index;
    const auto isOld = [frame](const Observation& observation) { return frame - observation.frame > frames; };
    std::erase_if(byTrack_, [&](const auto& entry) { return isOld(entry.second.back()); });

    for (std::size_t i = 0; i < result.measurements.circles.size(); ++i) {
        const int track = result.measurements.circles[i].track;
        if (track == 0)
            continue;
        const Circle& circle = result.detections.circles->at(i);
        std::deque<Observation>& observations = byTrack_[track];
        std::erase_if(observations, isOld);
        observations.push_back({frame, {circle.x, circle.y}});
    }
}

std::vector<std::vector<Point>> Trails::of(const FrameResult& latest) const
{
    std::vector<std::vector<Point>> trails;
    for (const CircleAttributes& attributes : latest.measurements.circles) {
        if (const auto known = byTrack_.find(attributes.track); known != byTrack_.end() && known->second.size() > 1)
            std::ranges::transform(known->second, std::back_inserter(trails.emplace_back()), &Observation::position);
    }
    return trails;
}

} // namespace ocellus::analysis
