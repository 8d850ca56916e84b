#include "engine/run/measuring.h"

#include "engine/measure/regions.h"
#include "engine/ops/hough/track.h"
#include "engine/ops/operation.h"

#include <cmath>

namespace ocellus {
namespace {

template <typename Test>
bool anyPlacing(const Pipeline& pipeline, Test test)
{
    return std::ranges::any_of(pipeline,
                               [&](const Step& step) { return step.enabled && test(operationOf(step).placing); });
}

Box boxOf(const Reach& reach)
{
    const auto [scale, x, y] = reach.mapping;
    const auto edge = [factor = scale](double offset, int pixel) {
        return static_cast<int>(std::lround(factor * (pixel - 0.5) + offset + 0.5));
    };
    return {edge(x, 0), edge(y, 0), edge(x, reach.size.width), edge(y, reach.size.height)};
}

} // namespace

Framing framingOf(const Pipeline& pipeline, const Protocol& protocol)
{
    Framing framing;
    if (protocol.pixelSize)
        framing.pixelSize = protocol.pixelSize->micrometres();
    if (!anyPlacing(pipeline, [](Placing placing) { return placing != Placing::Anywhere; }))
        framing.bounds = boundsOf(protocol.regions);
    return framing;
}

bool movesPixels(const Pipeline& pipeline)
{
    return anyPlacing(pipeline, [](Placing placing) { return placing == Placing::Moves; });
}

Measurer measurerFor(const Pipeline& pipeline, const Protocol& protocol)
{
    const Pipeline before(pipeline.begin(), pipeline.begin() + placeOf("circles", pipeline).value_or(0));
    return {protocol, {trackRulesOf(pipeline), !movesPixels(before), [before](Size frame) {
                           return boxOf(reachOf(before, frame));
                       }}};
}

std::optional<int> leastFramesOf(const Pipeline& pipeline)
{
    return trackRulesOf(pipeline).value_or(TrackRules()).leastFrames;
}

bool findsSizes(const Pipeline& pipeline)
{
    return placeOf("circles", pipeline) || placeOf("segments", pipeline);
}

} // namespace ocellus
