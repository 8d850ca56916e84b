#pragma once

#include <cmath>
#include <optional>

namespace ocellus::inline data {

/// The size of a pixel and the distance between slices, in micrometres.
struct PixelSize {
    double x = 1;
    double y = 1;
    std::optional<double> z;

    PixelSize scaledBy(double factor) const { return {x * factor, y * factor, z}; }

    /// The distance between slices, in pixels. 1 if it is not known.
    double sliceSpacing() const { return z.value_or(0) > 0 ? *z / std::sqrt(x * y) : 1; }
    bool operator==(const PixelSize&) const = default;
};

} // namespace ocellus::inline data
