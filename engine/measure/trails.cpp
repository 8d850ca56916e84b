#include "engine/measure/trails.h"

namespace ocellus {

void Trails::extend(const FrameResult& result)
{
    const int frame = result.frame.index;
    const auto isOld = [frame](const Sighting& sighting) { return frame - sighting.frame > frames; };
    std::erase_if(byTrack_, [&](const auto& entry) { return isOld(entry.second.back()); });

    for (std::size_t i = 0; i < result.measures.circles.size(); ++i) {
        const int track = result.measures.circles[i].track;
        if (track == 0)
            continue;
        const Circle& circle = result.findings.circles->at(i);
        std::deque<Sighting>& sightings = byTrack_[track];
        std::erase_if(sightings, isOld);
        sightings.push_back({frame, {circle.x, circle.y}});
    }
}

std::vector<std::vector<Point>> Trails::of(const FrameResult& latest) const
{
    std::vector<std::vector<Point>> trails;
    for (const CircleFacts& facts : latest.measures.circles) {
        if (const auto known = byTrack_.find(facts.track); known != byTrack_.end() && known->second.size() > 1)
            std::ranges::transform(known->second, std::back_inserter(trails.emplace_back()), &Sighting::place);
    }
    return trails;
}

} // namespace ocellus
