#include "engine/batch/measurement_setup.h"

#include "engine/analysis/regions.h"
#include "engine/ops/hough/track.h"
#include "engine/ops/operation.h"

#include <cmath>

namespace ocellus::batch {
namespace {

template <typename Test>
bool anySpatialEffect(const Pipeline& pipeline, Test test)
{
    return std::ranges::any_of(
        pipeline, [&](const Step& step) { return step.enabled && test(ops::operationOf(step).spatialEffect); });
}

Box boxOf(const ops::OutputGeometry& geometry)
{
    const auto [scale, x, y] = geometry.mapping;
    const auto edge = [factor = scale](double offset, int pixel) {
        return static_cast<int>(std::lround(factor * (pixel - 0.5) + offset + 0.5));
    };
    return {edge(x, 0), edge(y, 0), edge(x, geometry.size.width), edge(y, geometry.size.height)};
}

} // namespace

InputOverrides inputOverridesOf(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings)
{
    InputOverrides overrides;
    if (measurementSettings.pixelSize)
        overrides.pixelSize = measurementSettings.pixelSize->micrometres();
    if (!anySpatialEffect(pipeline, [](ops::SpatialEffect spatialEffect) {
            return spatialEffect != ops::SpatialEffect::ShiftInvariant;
        }))
        overrides.bounds = analysis::boundsOf(measurementSettings.regions);
    return overrides;
}

bool movesPixels(const Pipeline& pipeline)
{
    return anySpatialEffect(pipeline,
                            [](ops::SpatialEffect spatialEffect) { return spatialEffect == ops::SpatialEffect::Warp; });
}

analysis::Measurer measurerFor(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings)
{
    const Pipeline before(pipeline.begin(), pipeline.begin() + ops::stepIndexOf("circles", pipeline).value_or(0));
    return {measurementSettings, {ops::trackingOptionsOf(pipeline), !movesPixels(before), [before](Size frame) {
                                      return boxOf(ops::outputGeometryOf(before, frame));
                                  }}};
}

std::optional<int> minFramesOf(const Pipeline& pipeline)
{
    return ops::trackingOptionsOf(pipeline).value_or(analysis::TrackingOptions()).minFrames;
}

bool findsSizes(const Pipeline& pipeline)
{
    return ops::stepIndexOf("circles", pipeline) || ops::stepIndexOf("segments", pipeline);
}

} // namespace ocellus::batch
