#pragma once

#include <ocellus/array.h>
#include <ocellus/pipeline.h>

#include <array>
#include <optional>
#include <string_view>

namespace ocellus::api {

/// The size of a pixel and the distance between slices, in micrometres.
struct VoxelSize {
    double x = 1, y = 1;
    std::optional<double> z;
};

/// One column of a Table.
struct Column {
    std::string name; ///< As in results files

    /// Float32 with NaN for what is missing, or Int32 for counts and identifiers. `time` is Float64, as are lists.
    Array values;

    /// Only for a column of lists, such as descriptors: row i is the values from offsets[i] up to offsets[i + 1].
    std::vector<std::size_t> offsets;
};

/// The detections of one kind in all frames of a Result. The first columns are `frame` and `time`.
struct OCELLUS_EXPORT Table {
    std::string name; ///< As in JSON results, such as "circles"
    std::size_t rows = 0;
    std::vector<Column> columns;

    /// Throws an Error that suggests the nearest name.
    const Array& column(std::string_view columnName) const;
};

/// The value that a step chose for a setting that was left automatic.
struct AutomaticValue {
    int step = 1; ///< Counting from 1
    std::string setting;
    SettingValue value;
};

/// What is known of one frame, besides its detections.
struct FrameInfo {
    std::string source, group;
    int index = 0;   ///< Among the frames of all inputs
    double time = 0; ///< Seconds from the start of its sequence; 0 if not known
    std::optional<VoxelSize> voxelSize;
    std::vector<std::string> channels; ///< Their names. Empty for grey and RGB.
    std::vector<AutomaticValue> automatic;

    /// From `align`: the matrix from the reference to the frame, by rows. None if it could not be aligned.
    std::optional<std::array<double, 9>> motion;

    /// From `stitch`: each tile's top left corner, or none if it could not be placed.
    std::vector<std::optional<std::array<double, 2>>> tiles;
};

/// What a pipeline gave for one frame or several.
struct OCELLUS_EXPORT Result {
    std::vector<FrameInfo> frames;
    std::vector<Table> tables;
    std::vector<std::string> warnings;

    /// Returns the filtered pixels, with the axes (frame,) y, x (, channel). Throws if they were not kept.
    std::function<Array()> image;

    /// Draws the particles' numbers as a UInt32 image, with the axes (frame,) y, x. Throws likewise.
    std::function<Array()> labels;

    /// Throws an Error that suggests the nearest name.
    const Table& table(std::string_view name) const;
};

} // namespace ocellus::api
