#pragma once

#include "engine/base/geometry.h"

#include <memory>
#include <span>
#include <vector>

namespace ocellus::inline data {

/// The size of an image or a volume, in pixels and slices.
struct GridSize {
    int width = 0, height = 0, depth = 1;

    std::size_t rows() const { return static_cast<std::size_t>(height) * depth; }
    std::size_t pixels() const { return rows() * width; }
    bool operator==(const GridSize&) const = default;
};

/// Consecutive pixels of one row. `start` counts the grid's pixels in reading order. Matches `Run` in the kernels.
struct Run {
    std::uint32_t start = 0, length = 0;
    bool operator==(const Run&) const = default;
};

/// A run by its coordinates, from `left` up to but not including `right`.
struct Chord {
    int left = 0, right = 0, y = 0, z = 0;
};

/// The pixels of one object, run-length encoded. Copies share the runs, and so can the masks of one frame.
class Mask {
public:
    /// The runs of each mask are in reading order, and no two of them adjoin in a row.
    struct Storage {
        GridSize size;
        std::vector<Run> runs;
    };

    Mask() = default;
    Mask(std::shared_ptr<const Storage> storage, std::uint32_t first, std::uint32_t count, ScaleOffset mapping = {})
        : storage_(std::move(storage)), first_(first), count_(count), mapping_(mapping)
    {
    }

    /// The chords may come in any order, and may overlap.
    static Mask of(GridSize size, std::vector<Chord> chords, ScaleOffset mapping = {});

    bool empty() const { return count_ == 0; }
    GridSize gridSize() const { return storage_ ? storage_->size : GridSize(); }
    std::span<const Run> runs() const;
    std::span<const Run> runsIn(int slice) const;
    Chord chordOf(Run run) const;
    std::vector<Chord> chords() const;
    std::size_t pixelCount() const;

    /// Over all slices, in the grid's coordinates.
    Box bounds() const;

    /// From the grid's coordinates to the frame's. They differ if the frame was cropped or resized.
    const ScaleOffset& mapping() const { return mapping_; }
    void map(const ScaleOffset& toSource) { mapping_ = toSource.then(mapping_); }

    // Points are in the frame's coordinates.

    bool contains(Point point, int slice = 0) const;

    /// The middle of the longest run, and its slice. Unlike the centroid, it always lies inside.
    std::pair<Point, int> innerPoint() const;

    /// Closed polygons along the edges of the pixels: the outside of each 8-connected part, and its holes. The first is
    /// an outside.
    std::vector<std::vector<Point>> outlines(int slice = 0) const;

    /// The intersection over the union, after this mask has moved by `shift`. Both masks must be of one grid.
    double overlapWith(const Mask& other, Point shift = {}) const;

    bool operator==(const Mask& other) const;

private:
    std::shared_ptr<const Storage> storage_;
    std::uint32_t first_ = 0, count_ = 0;
    ScaleOffset mapping_;
};

} // namespace ocellus::inline data
