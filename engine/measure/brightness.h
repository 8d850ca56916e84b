#pragma once

#include "engine/core/frame.h"

// Brightness is in the picture's own units. In colour it is the mean of red, green and blue.

namespace ocellus {

/// Over the pixels whose centres lie inside. None if none of them is in the picture and a number.
std::optional<float> meanInside(const Image& image, const Circle& circle);

/// Gives each circle facts, and fills in the brightness of those that have none, if the frame has its pixels.
void measureBrightness(FrameResult& result);

/// Between the four nearest pixels, and of one channel if that is given. None outside the picture.
std::optional<double> brightnessAt(const Image& image, Point place, std::optional<int> channel = {});

struct ProfilePoint {
    double share = 0; ///< Of the way
    double brightness = 0;
};

/// About one point a pixel, from one end to the other, where the line is in the picture.
std::vector<ProfilePoint> profileAlong(const Image& image, Point from, Point to);

} // namespace ocellus
