#pragma once

#include "engine/core/appearance.h"
#include "engine/core/input.h"
#include "engine/core/pipeline.h"
#include "engine/measure/measurement_settings.h"

namespace ocellus {

/// The point of a picture that is at the middle of the view, and how large its pixels are there.
struct Camera {
    double x = 0, y = 0;
    double zoom = 1;
    bool operator==(const Camera&) const = default;
};

/// Where a volume's sections cross within the slice in view, and how its projection is turned.
struct VolumeViewState {
    int x = 0, y = 0;
    double yaw = 0, pitch = 0;
    bool operator==(const VolumeViewState&) const = default;
};

/// Where the person is looking. It has no effect on any result.
struct ViewState {
    int source = 0;
    int frame = 0;
    std::optional<int> step;      ///< The one whose output is shown, if not the last
    bool isComparing = false;     ///< With the picture before its filters
    std::optional<Camera> camera; ///< None while the picture is fitted
    std::optional<VolumeViewState> volume;
    bool operator==(const ViewState&) const = default;
};

/// A workspace as a plain value.
struct Document {
    std::vector<Input> sources;
    Pipeline pipeline;
    Appearance appearance;
    ViewState viewState;
    MeasurementSettings measurementSettings;
    bool operator==(const Document&) const = default;
};

} // namespace ocellus
