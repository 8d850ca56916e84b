#pragma once

#include "engine/core/frame.h"

#include <QImage>

namespace ocellus {

/// The values that are shown as black and as white.
struct DisplayRange {
    float black = 0;
    float white = 255;
    bool operator==(const DisplayRange&) const = default;
};

/// 0..255 for what is still an ordinary 8-bit picture. Else the bulk of the values, with zero as mid-grey if they
/// have both signs.
DisplayRange displayRangeOf(const FrameResult& result);

/// The picture as the screen shows it, in Format_RGB32. NaN is black.
QImage render(const Image& picture, DisplayRange range);

} // namespace ocellus
