#pragma once

#include "engine/core/pipeline.h"

// A sample's detectors are set for its own content, such as the radii of its droplets. On other images those settings
// would silently drop results, so they must not outlast the sample.

namespace ocellus {

struct Sample;

/// The sample whose file this is, or null.
const Sample* sampleAt(const std::string& path);

/// With the settings that suit the sample.
Pipeline pipelineOf(const Sample& sample);

/// The same steps for any image: the detectors have their defaults.
Pipeline presetPipeline(const Sample& sample);

/// Puts back to its default each setting of a detector that still has the value that it has in `sampleSteps`.
Pipeline withoutSampleSettings(Pipeline pipeline, const Pipeline& sampleSteps);

/// Those steps, less the settings that `pipeline` no longer has. A value that is set again later is then the user's.
Pipeline withoutEditedSettings(Pipeline sampleSteps, const Pipeline& pipeline);

} // namespace ocellus
