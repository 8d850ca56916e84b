#include "engine/batch/measurement_setup.h"

#include "engine/analysis/regions.h"
#include "engine/base/text.h"
#include "engine/ops/operation.h"
#include "engine/ops/track/track.h"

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
    InputOverrides overrides{.calibrations = measurementSettings.calibrations};
    if (measurementSettings.pixelSize)
        overrides.pixelSize = measurementSettings.pixelSize->micrometres();
    if (!anySpatialEffect(pipeline, [](ops::SpatialEffect spatialEffect) {
            return spatialEffect != ops::SpatialEffect::ShiftInvariant;
        }))
        overrides.bounds = analysis::boundsOf(measurementSettings.regions);
    if (std::ranges::any_of(pipeline,
                            [](const Step& step) { return step.enabled && ops::operationOf(step).usesRegions; }))
        overrides.regions = measurementSettings.regions;
    return overrides;
}

bool movesPixels(const Pipeline& pipeline)
{
    return anySpatialEffect(pipeline,
                            [](ops::SpatialEffect spatialEffect) { return spatialEffect == ops::SpatialEffect::Warp; });
}

analysis::Measurer measurerFor(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings)
{
    const Detections tables = tablesOf(pipeline);
    const Pipeline before(pipeline.begin(), pipeline.begin() + (tables.tracked() ? tables.tracked()->step() : 0));
    return {measurementSettings, {ops::trackingOptionsOf(pipeline), !movesPixels(before), [before](Size frame) {
                                      return boxOf(ops::outputGeometryOf(before, frame));
                                  }}};
}

std::optional<int> minFramesOf(const Pipeline& pipeline)
{
    return ops::trackingOptionsOf(pipeline).value_or(analysis::TrackingOptions()).minFrames;
}

const Schema* sizedSchemaOf(const Pipeline& pipeline)
{
    const Detections tables = tablesOf(pipeline);
    return tables.sized() ? &tables.sized()->schema() : nullptr;
}

bool findsObjects(const Pipeline& pipeline)
{
    return tablesOf(pipeline).findIf(&Schema::hasArea) != nullptr;
}

std::string detectorsThat(bool (Schema::*test)() const)
{
    std::vector<std::string_view> names;
    for (const OperationInfo* operation : ops::catalogue()) {
        if (operation->schema && std::invoke(test, *operation->schema))
            names.push_back(operation->name);
    }
    return fmt::format("a {} step", joined(names, " step or a "));
}

} // namespace ocellus::batch
