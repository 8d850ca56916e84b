#pragma once

#include "engine/ops/common/channels.h"
#include "engine/ops/particles/runs.h"

// Finds the pixels that belong to particles. The structs mirror kernels/particles/levels.cl, which explains them.

namespace ocellus::ops::particles {

enum class Polarity { Auto, Bright, Dark };
inline constexpr std::array<std::string_view, 3> polarityNames{"auto", "bright", "dark"};

/// 1 for bright objects, -1 for dark ones, and 0 if that is to be found.
constexpr float signOf(Polarity polarity)
{
    return std::array{0.0F, 1.0F, -1.0F}.at(static_cast<std::size_t>(polarity));
}

/// The polarity with that sign, as the automatic value of a setting.
AutomaticValue automaticPolarity(std::string_view setting, float sign);

/// The cells on which the background is estimated.
struct CellGrid {
    int across = 0, down = 0;
    int side = 0, radius = 0;

    static CellGrid of(GridSize size);
};

/// The channel that was chosen, and a summary of its background.
struct Background {
    int channel = 0;
    float brightness = 0;
    float meanLower = 0, meanUpper = 0;
};

/// The polarity, the noise, and the typical edge.
struct Levels {
    float sign = 1;
    float noise = 0, level = INFINITY, gradient = INFINITY, threshold = 0;
};

/// The background of the chosen channel, for both polarities.
struct BackgroundEstimate {
    Buffer<Background> summary;
    Buffer<std::array<float, 2>> envelopes;
};

/// Chooses among `channels`. Calls Recorder::endPass().
BackgroundEstimate estimateBackground(Recorder& recorder, const Slab& slab, const Samples& samples,
                                      ChannelRange channels);

/// The smoothed image's height above its background, with objects bright.
struct Heights {
    DeviceImage image;
    Buffer<Levels> levels;
    DeviceImage plane, fine; ///< The chosen channel, as it is and smoothed
};

/// Calls Recorder::endPass().
Heights findHeights(Recorder& recorder, const Slab& slab, Spacing spacing, const Samples& samples,
                    const BackgroundEstimate& background, Polarity polarity);

/// The pixels above their local threshold. Calls Recorder::endPass().
Words findForeground(Recorder& recorder, const Slab& slab, Spacing spacing, const Heights& heights);

/// How far around a pixel those functions read, in steps of that many pixels.
int foregroundHalo(float step);

} // namespace ocellus::ops::particles
