#pragma once

#include "engine/pipeline/pipeline.h"

// A built-in sample image comes with detector settings tuned to it, such as the radii of its droplets. On other images
// these would silently drop results, so they are reset when the sample is closed.

namespace ocellus::samples {
struct Sample;
}

namespace ocellus::model {

/// The sample stored at `path`, or null.
const samples::Sample* sampleAt(const std::string& path);

/// The sample's steps, with the settings tuned to it.
Pipeline pipelineOf(const samples::Sample& sample);

/// The sample's steps with default detector settings, for use on any image.
Pipeline presetPipeline(const samples::Sample& sample);

/// Resets each detector setting that still has its value from `sampleSteps`.
Pipeline withoutSampleSettings(Pipeline pipeline, const Pipeline& sampleSteps);

/// Returns `sampleSteps` without the settings that differ in `pipeline`. If the user later enters the sample's value
/// again, it then counts as their own.
Pipeline withoutEditedSettings(Pipeline sampleSteps, const Pipeline& pipeline);

} // namespace ocellus::model
