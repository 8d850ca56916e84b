#include "engine/ops/track/track.h"

#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

constexpr AutoParameter maxMove{
    .name = "max-move",
    .label = "Max move",
    .range = {0.1, 100'000},
    .initialValue = 40,
    .unit = "px",
    .help = "How far an object may move from one frame to the next; two diameters, and at least 20 px, when automatic"};
constexpr IntParameter maxGap{.name = "max-gap",
                              .label = "Max missed frames",
                              .range = {0, 1000},
                              .defaultValue = 5,
                              .help =
                                  "How many consecutive frames an object may be missing from, and keep its track ID"};
constexpr AutoParameter minFrames{
    .name = "min-frames",
    .label = "Min frames",
    .range = {1, 100'000},
    .initialValue = 2,
    .help =
        "Statistics leave out a track that was seen in fewer frames; 2 when automatic, if tracks last eight on average",
    .isInteger = true};
constexpr BoolParameter removeDrift{.name = "remove-drift",
                                    .label = "Remove drift",
                                    .defaultValue = false,
                                    .help = "Subtracts the mean move of all objects from trajectories and diffusion"};

} // namespace

std::optional<analysis::TrackingOptions> trackingOptionsOf(const Pipeline& pipeline)
{
    const std::optional<int> index = stepIndexOf("track", pipeline);
    if (!index)
        return std::nullopt;
    const Settings& settings = pipeline[*index].settings;
    const std::optional<double> given = settings[minFrames];
    const auto* length = std::get_if<Length>(&settings.valueOf(pipeline[*index].operation->settings.front()));
    return analysis::TrackingOptions{settings[maxMove],
                                     settings[maxGap],
                                     given ? std::optional(static_cast<int>(*given)) : std::nullopt,
                                     length ? std::optional(length->micrometres()) : std::nullopt,
                                     *index,
                                     settings[removeDrift]};
}

// It has no kernel: objects are linked on the host, in frame order, after manual corrections.
Operation trackOperation()
{
    return {{.name = "track",
             .label = "Track",
             .summary =
                 "Links objects across frames, and gives each a track ID and a speed. Statistics then count it once.",
             .role = OperationInfo::Role::Detector,
             .settings = {maxMove, maxGap, minFrames, removeDrift}}};
}

} // namespace ocellus::ops
