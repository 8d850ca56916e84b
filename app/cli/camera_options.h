#pragma once

#include "engine/batch/live_batch.h"

namespace CLI { // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace ocellus::cli {

/// The options of `run` that apply only to a camera.
struct CameraOptions {
    std::string exposure, gain, region, pixelFormat, buffer, recording, dropLog;

    /// Throws an Error that names the wrong option. `frameRate` is the text of --frame-rate.
    batch::LiveOptions parse(const std::string& frameRate) const;

    /// Throws if one was given, for a run that has no camera.
    void checkUnused() const;
};

void declareOptions(CLI::App& command, CameraOptions& options);

} // namespace ocellus::cli
