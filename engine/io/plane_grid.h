#pragma once

#include "engine/io/opened_file.h"

#include <span>

namespace ocellus::io {

/// Limits on what a file's metadata may declare.
constexpr int maxPlanes = 1 << 23;
constexpr int maxSeries = 1 << 17;
constexpr std::size_t maxMetadataBytes = std::size_t{1} << 28;

/// Counts a file's series and planes before memory is reserved for them.
class PlaneCounter {
public:
    /// Throws past the limits. A double cannot overflow when sizes are multiplied.
    void addSeries(double planes);

private:
    double planes_ = 0;
    int series_ = 0;
};

/// A page and its coordinates in the file's own numbering.
struct PlacedPage {
    std::int64_t channel = 0, slice = 0, time = 0;
    int page = 0;
};

/// The hyperstack of a series that lists its planes one by one, and may lack some.
struct PlaneGrid {
    /// Planes that were not acquired get `blankPage`. A last time point that was stopped midway is left out.
    PlaneGrid(std::span<const PlacedPage> pages, int blankPage, PlaneCounter& counter);

    Hyperstack planes;
    std::vector<std::int64_t> channels, times; ///< The file's number for each index
};

} // namespace ocellus::io
