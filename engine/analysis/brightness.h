#pragma once

#include "engine/data/frame.h"

// Brightness is in the image's own units. With several channels, it is the mean of all.

namespace ocellus::analysis {

/// Adds the brightness column and, for several channels, a column for each. If the image has pixels, fills in the
/// missing values with the mean of the finite samples whose centres lie inside each row's shape.
void measureIntensity(Table& table, const Image& image, double pixelAspect = 1);

/// Fills in the intensities of the particles that were merged or split by hand, if the image has pixels.
void measureEditedParticles(Table& table, const Image& image);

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
