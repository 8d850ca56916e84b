#pragma once

#include "engine/data/frame.h"

// Brightness is in the image's own units. For colour images it is the mean of red, green and blue.

namespace ocellus::analysis {

/// The mean of the finite pixels whose centres lie inside the circle. None if there are none.
std::optional<float> meanInside(const Image& image, const Circle& circle);

/// Gives each circle its attributes, and fills in any missing brightness if the frame has pixels.
void measureBrightness(FrameResult& result);

/// Bilinear interpolation, of one channel if that is given. None outside the image.
std::optional<double> brightnessAt(const Image& image, Point position, std::optional<int> channel = {});

/// One sample of an intensity profile.
struct ProfilePoint {
    double fraction = 0; ///< Position along the line, from 0 to 1
    double brightness = 0;
};

/// Samples the line about once per pixel, skipping the parts outside the image.
std::vector<ProfilePoint> profileAlong(const Image& image, Point from, Point to);

} // namespace ocellus::analysis
