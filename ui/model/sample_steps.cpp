#include "ui/model/sample_steps.h"

#include "engine/diagnostics/samples/samples.h"
#include "engine/ops/operation.h"

#include <algorithm>

namespace ocellus::model {
namespace {

/// Whether a step of the same operation in `others` has the same value.
bool sharesValue(const Step& step, const Setting& setting, const Pipeline& others)
{
    return std::ranges::any_of(others, [&](const Step& other) {
        return other.operation == step.operation && other.settings.valueOf(setting) == step.settings.valueOf(setting);
    });
}

template <typename Predicate>
Pipeline resetDetectorSettingsIf(Pipeline pipeline, Predicate predicate)
{
    for (Step& step : pipeline) {
        if (step.operation->role != OperationInfo::Role::Detector)
            continue;
        for (const Setting& setting : step.operation->settings) {
            if (step.settings.has(setting.name) && predicate(step, setting))
                step.settings.set(setting, {});
        }
    }
    return pipeline;
}

} // namespace

const samples::Sample* sampleAt(const std::string& path)
{
    const auto found = std::ranges::find(samples::samples(), path, &samples::Sample::cachePath);
    return found == samples::samples().end() ? nullptr : &*found;
}

Pipeline pipelineOf(const samples::Sample& sample)
{
    Pipeline pipeline;
    for (const std::vector<std::string>& words : sample.steps)
        pipeline.push_back(parseStep(ops::catalogue(), words));
    return pipeline;
}

Pipeline presetPipeline(const samples::Sample& sample)
{
    return withoutSampleSettings(pipelineOf(sample), pipelineOf(sample));
}

Pipeline withoutSampleSettings(Pipeline pipeline, const Pipeline& sampleSteps)
{
    return resetDetectorSettingsIf(std::move(pipeline), [&](const Step& step, const Setting& setting) {
        return sharesValue(step, setting, sampleSteps);
    });
}

Pipeline withoutEditedSettings(Pipeline sampleSteps, const Pipeline& pipeline)
{
    return resetDetectorSettingsIf(std::move(sampleSteps), [&](const Step& step, const Setting& setting) {
        return !sharesValue(step, setting, pipeline);
    });
}

} // namespace ocellus::model
