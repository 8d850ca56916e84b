#include "engine/run/route.h"

namespace ocellus {

Route::Route(const Pipeline& pipeline) : endsAsVolume(yieldOf(pipeline) == Yield::Volume)
{
    for (int i = 0; i < std::ssize(pipeline); ++i) {
        const Step& step = pipeline[i];
        const Operation& operation = operationOf(step);
        // What has no effect on a frame keeps only its place, so that a change to it does not outdate a volume.
        last.list.push_back(step.enabled && operation.record ? step : Step{step.operation, {}, false});
        if (!step.enabled || !operation.acrossSlices)
            continue;

        if (legs.empty() || std::ranges::any_of(last.list, &Step::enabled))
            legs.push_back({Leg::Kind::EachFrame, last});
        legs.push_back({Leg::Kind::AcrossSlices, {{step}, i}});
        last = {.first = i + 1};
    }
}

} // namespace ocellus
