#include "engine/batch/measurement_setup.h"

#include "engine/analysis/regions.h"
#include "engine/ops/hough/track.h"
#include "engine/ops/operation.h"

#include <cmath>

namespace ocellus {
namespace {

template <typename Test>
bool anySpatialEffect(const Pipeline& pipeline, Test test)
{
    return std::ranges::any_of(pipeline,
                               [&](const Step& step) { return step.enabled && test(operationOf(step).spatialEffect); });
}

Box boxOf(const OutputGeometry& geometry)
{
    const auto [scale, x, y] = geometry.mapping;
    const auto edge = [factor = scale](double offset, int pixel) {
        return static_cast<int>(std::lround(factor * (pixel - 0.5) + offset + 0.5));
    };
    return {edge(x, 0), edge(y, 0), edge(x, geometry.size.width), edge(y, geometry.size.height)};
}

} // namespace

InputOverrides inputOverridesOf(const Pipeline& pipeline, const MeasurementSettings& measurementSettings)
{
    InputOverrides overrides;
    if (measurementSettings.pixelSize)
        overrides.pixelSize = measurementSettings.pixelSize->micrometres();
    if (!anySpatialEffect(pipeline,
                          [](SpatialEffect spatialEffect) { return spatialEffect != SpatialEffect::ShiftInvariant; }))
        overrides.bounds = boundsOf(measurementSettings.regions);
    return overrides;
}

bool movesPixels(const Pipeline& pipeline)
{
    return anySpatialEffect(pipeline, [](SpatialEffect spatialEffect) { return spatialEffect == SpatialEffect::Warp; });
}

Measurer measurerFor(const Pipeline& pipeline, const MeasurementSettings& measurementSettings)
{
    const Pipeline before(pipeline.begin(), pipeline.begin() + stepIndexOf("circles", pipeline).value_or(0));
    return {measurementSettings, {trackingOptionsOf(pipeline), !movesPixels(before), [before](Size frame) {
                                      return boxOf(outputGeometryOf(before, frame));
                                  }}};
}

std::optional<int> minFramesOf(const Pipeline& pipeline)
{
    return trackingOptionsOf(pipeline).value_or(TrackingOptions()).minFrames;
}

bool findsSizes(const Pipeline& pipeline)
{
    return stepIndexOf("circles", pipeline) || stepIndexOf("segments", pipeline);
}

} // namespace ocellus
