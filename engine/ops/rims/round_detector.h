#pragma once

#include "engine/ops/hough/hough_view.h"
#include "engine/ops/operation.h"
#include "engine/ops/rims/round_object.h"

// What `circles` and `ellipses` share: their settings, and the way from rims to outlines.

namespace ocellus::ops {

namespace round_settings {

inline constexpr AutoParameter minRadius{.name = "min-radius",
                                         .label = "Min radius",
                                         .range = {2, 10000},
                                         .initialValue = 3,
                                         .unit = "px",
                                         .help = "The smallest radius to report; when automatic 3 px, or 5 px if "
                                                 "smaller ones are specks beside far larger objects"};
inline constexpr AutoParameter maxRadius{.name = "max-radius",
                                         .label = "Max radius",
                                         .range = {2, 10000},
                                         .initialValue = 100,
                                         .unit = "px",
                                         .help = "The largest radius to look for; half the image when automatic"};
inline constexpr RealParameter minScore{.name = "min-score",
                                        .label = "Min score",
                                        .range = {0.1, 1},
                                        .defaultValue = 0.4,
                                        .help = "The fraction of the rim that must be visible"};
inline constexpr std::array<std::string_view, 4> rimNames{"outer", "middle", "inner", "all"};
inline constexpr ChoiceParameter<RimChoice> rims{
    .name = "rims",
    .label = "Rim",
    .options = rimNames,
    .defaultValue = RimChoice::Outer,
    .help = "Which rim to report of an object that has several, such as a bubble or a washer"};
inline constexpr std::array<std::string_view, 3> polarityNames{"either", "bright", "dark"};
inline constexpr ChoiceParameter<Polarity> polarity{.name = "polarity",
                                                    .label = "Brightness",
                                                    .options = polarityNames,
                                                    .defaultValue = Polarity::Either,
                                                    .help =
                                                        "Whether objects are brighter or darker than their background"};

} // namespace round_settings

/// What distinguishes one detector of round objects from another.
struct RoundDetector {
    const Schema* schema;

    /// Makes the table of the outlines, which are sorted best first. It may leave some out.
    Table (*tableOf)(const Settings&, std::span<const Ellipse> outlines);

    opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings,
                               const opencl::DeviceImage& input) const;
    ReferenceResult cpuReference(const Settings& settings, const Image& input) const;
    Footprint footprint(const Settings& settings, Shape input) const;
};

/// An object whose centre is inside a region may have most of its rim outside.
int roundRegionMargin(const Settings& settings, double maxAspect);

/// An operation with that detector's functions.
template <const RoundDetector& detector>
Operation roundOperation(OperationInfo info)
{
    info.role = OperationInfo::Role::Detector;
    info.schema = detector.schema;
    info.validate = [](const Settings& settings) {
        checkOrder(settings, round_settings::minRadius, round_settings::maxRadius);
    };
    return {.info = std::move(info),
            .record = [](opencl::Recorder& recorder, const Settings& settings,
                         const opencl::DeviceImage& input) { return detector.record(recorder, settings, input); },
            .reference = [](const Settings& settings,
                            const Image& input) { return detector.cpuReference(settings, input); },
            .footprint = [](const Settings& settings, Shape input) { return detector.footprint(settings, input); },
            .regionMargin =
                [](const Settings& settings) {
                    return roundRegionMargin(settings, detector.schema->shape == ShapeKind::Circle ? 1 : 8);
                },
            .usesPixelAspect = true};
}

} // namespace ocellus::ops
