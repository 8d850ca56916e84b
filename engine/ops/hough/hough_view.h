#pragma once

#include "engine/pipeline/settings.h"

#include <array>

namespace ocellus::ops {

/// The image that a Hough detector passes on: its input, or one of its intermediate results.
enum class HoughView { Input, Edges, Votes };

inline constexpr std::array<std::string_view, 3> houghViewNames{"picture", "edges", "votes"};
inline constexpr ChoiceParameter<HoughView> houghViewSetting{
    .name = "show",
    .label = "Show",
    .options = houghViewNames,
    .defaultValue = HoughView::Input,
    .help = "In place of the image, output the detector's edge map or its Hough accumulator"};

} // namespace ocellus::ops
