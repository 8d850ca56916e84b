#include "ui/controllers/scan_results.h"

#include "engine/batch/measurement_setup.h"
#include "engine/ops/operation.h"

namespace ocellus::controllers {

Pipeline withoutTracking(Pipeline pipeline)
{
    std::erase_if(pipeline, [](const Step& step) { return step.operation->name == "track"; });
    return pipeline;
}

InputOverrides scanOverridesOf(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings)
{
    const InputOverrides all = batch::inputOverridesOf(pipeline, measurementSettings);
    const bool needsPixelSize =
        ops::hasPhysicalLengths(pipeline) || ops::outputKindOf(pipeline) != ops::OutputKind::Frames;
    return needsPixelSize ? all : InputOverrides{.bounds = all.bounds, .regions = all.regions};
}

ScannedFrame withoutPixelData(const FrameResult& result, const analysis::Measurer& measurer)
{
    FrameResult kept{.frame = result.frame, .motion = result.motion, .slice = result.slice};
    std::ranges::copy_if(result.detections.tables, std::back_inserter(kept.detections.tables), [&](const Table& table) {
        return table.schema().hasArea() || &table == result.detections.tracked();
    });
    measurer.prepare(kept);
    kept.frame.image = Image::withoutPixels(result.frame.image.format());
    return std::make_shared<FrameResult>(std::move(kept));
}

} // namespace ocellus::controllers
