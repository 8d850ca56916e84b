#include "engine/plan/execution_plan.h"

namespace ocellus::plan {

ExecutionPlan::ExecutionPlan(const Pipeline& pipeline)
    : endsAsVolume(ops::outputKindOf(pipeline) == ops::OutputKind::Volume)
{
    for (int i = 0; i < std::ssize(pipeline); ++i) {
        const Step& step = pipeline[i];
        const ops::Operation& operation = ops::operationOf(step);
        // A step with no per-frame work becomes a placeholder, so that changing it does not invalidate a cached volume.
        const bool isAcross = ops::worksAcrossSlices(pipeline, i);
        const bool hasFrameWork = step.enabled && operation.record && !searchesVolume(pipeline, i) &&
                                  !(isAcross && operation.needsOnlyVolumePass(step.settings));
        last.list.push_back(hasFrameWork ? step : Step{step.operation, {}, false});
        if (!isAcross)
            continue;

        if (phases.empty() || std::ranges::any_of(last.list, &Step::enabled))
            phases.push_back({Phase::Kind::EachFrame, last});
        phases.push_back({Phase::Kind::AcrossSlices, {{step}, i}});
        last = {.first = i + 1};
    }
}

} // namespace ocellus::plan
