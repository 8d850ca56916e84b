#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/data/appearance.h"
#include "engine/data/input.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::document {

/// The viewer's pan and zoom: the image point at the centre of the view, and the magnification.
struct Camera {
    double x = 0, y = 0;
    double zoom = 1;
    bool operator==(const Camera&) const = default;
};

/// The volume viewer's state: the crosshair position in the current slice, and the projection's rotation.
struct VolumeViewState {
    int x = 0, y = 0;
    double yaw = 0, pitch = 0;
    bool operator==(const VolumeViewState&) const = default;
};

/// What the viewer is showing. It has no effect on any result.
struct ViewState {
    int source = 0;
    int frame = 0;
    std::optional<int> step;      ///< The step whose output is shown, if not the last
    bool isComparing = false;     ///< Showing the unfiltered image for comparison
    std::optional<Camera> camera; ///< None while the image is zoomed to fit
    std::optional<VolumeViewState> volume;
    bool operator==(const ViewState&) const = default;
};

/// The saved content of a workspace, as a value type.
struct Document {
    std::vector<Input> sources;
    Pipeline pipeline;
    Appearance appearance;
    ViewState viewState;
    analysis::MeasurementSettings measurementSettings;
    bool operator==(const Document&) const = default;
};

} // namespace ocellus::document
