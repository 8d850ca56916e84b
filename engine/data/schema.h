#pragma once

#include "engine/data/shapes.h"

#include <span>
#include <string_view>

namespace ocellus::inline data {

/// What a column means. Drawing, tracking, statistics and exports find columns by role, never by name.
enum class Role {
    None,
    X,
    Y,
    Z,    ///< In slices
    Id,   ///< The number that the object has in a label image
    Mask, ///< The object's pixels. Not exported.
    Radius,
    SemiAxis,
    Rho,         ///< A line's distance from the origin
    Angle,       ///< In degrees
    Scale,       ///< Grows in proportion when the image is enlarged
    Size,        ///< The length that statistics summarise, for a shape that has none of its own
    Averaged,    ///< Statistics also give its mean
    Score,       ///< Higher is more certain
    Vertices,    ///< x, y, x, y...
    Transform,   ///< A Homography from a reference image to the frame
    Matches,     ///< For each pair of points, x and y in a reference image and then in the frame. Not exported.
    ChannelMean, ///< The mean intensity in one channel
    Intensity,   ///< Another statistic of the intensity
    Step,        ///< The step that found the row, counting from 1
    Manual,      ///< 1 for a row that the user drew
    Track,       ///< From 1, and 0 for none
    Count,       ///< How many rows of another table lie inside
    Motion,      ///< Used to compute the speed. Not exported.
};

/// What a number measures, which decides its unit.
enum class Dimension { None, Count, Length, Area, Volume, Speed };

/// The alternatives of Column::Values, in order. A missing Float is NaN.
enum class ColumnType { Float, Integer, FloatList, DoubleList, Mask };

/// How far a correct device's value may be from the CPU reference's. For a list, it limits the Euclidean distance.
struct FieldTolerance {
    float absolute = 0, relative = 0;
    bool operator==(const FieldTolerance&) const = default;
};

/// Describes one column of a Table. Its texts must be literals, or interned.
struct Field {
    std::string_view name;
    Role role = Role::None;
    Dimension dimension = Dimension::None;
    ColumnType type = ColumnType::Float;

    /// Without one, a column that defines the shape is compared as part of that, and any other to within 2%.
    std::optional<FieldTolerance> tolerance;

    std::string_view csvNames; ///< For a list, the comma-separated names of its CSV columns. Empty leaves it out.
    bool isOptional = false;   ///< The detector does not always fill it

    bool isList() const { return type != ColumnType::Float && type != ColumnType::Integer; }
    bool isExported() const { return role != Role::Matches && role != Role::Motion && role != Role::Mask; }
    bool operator==(const Field&) const = default;
};

/// Something drawn over an image, which the user can hide or restyle.
struct Layer {
    std::string_view name; ///< A plural noun, as in "lines". It is the key in results and workspace files.
    std::string_view singular;
    std::uint32_t colour = 0; ///< The default, as 0xRRGGBB
};

/// Describes one kind of detection. A detector declares it as a constant, which tables refer to by address.
struct Schema : Layer {
    /// The roles that each needs:
    /// - Circle: X, Y, Radius
    /// - Ellipse: X, Y, SemiAxis twice, Angle
    /// - Line: Rho, Angle
    /// - Segment: X and Y, twice
    /// - Keypoint: X, Y, and optionally Scale and Angle
    /// - Polygon: X, Y, Vertices
    /// - Particle: X, Y, Mask
    ShapeKind shape = ShapeKind::Keypoint;

    std::span<const Field> fields;
    std::string_view help; ///< Explains the columns, for a table that has no size to summarise

    bool has(Role role) const { return std::ranges::count(fields, role, &Field::role) > 0; }

    /// Whether the rows lie in a volume. Its first slice holds them all, and the others have the table with no rows.
    bool isVolumetric() const { return has(Role::Z); }

    /// Whether the rows are circles or ellipses.
    bool isRound() const { return shape == ShapeKind::Circle || shape == ShapeKind::Ellipse; }

    /// Whether the rows are objects with an inside and a size. Such rows have their intensity measured, and can be
    /// excluded by score or on edges.
    bool hasArea() const
    {
        return isRound() || shape == ShapeKind::Particle || (shape == ShapeKind::Polygon && has(Role::Size));
    }

    /// Whether each row has a position, which tracking needs.
    bool hasPosition() const { return shape != ShapeKind::Line; }

    /// Whether statistics can summarise the rows.
    bool hasSize() const { return hasArea() || shape == ShapeKind::Segment || has(Role::Size); }
};

/// Fields that several detectors have, and those that are added after a detector has run.
namespace fields {

constexpr Field x{"x", Role::X, Dimension::Length};
constexpr Field y{"y", Role::Y, Dimension::Length};
constexpr Field z{"z", Role::Z, Dimension::Length, ColumnType::Float, FieldTolerance{.absolute = 0.25F}};
constexpr Field mask{"mask", Role::Mask, Dimension::None, ColumnType::Mask};

constexpr Field step{"step", Role::Step, Dimension::Count, ColumnType::Integer};
constexpr Field brightness{"brightness"};
constexpr Field manual{"manual", Role::Manual, Dimension::Count, ColumnType::Integer};
constexpr Field track{"track", Role::Track, Dimension::Count, ColumnType::Integer};

/// A tracked row's movement per frame since it was last seen, and the duration of one such frame.
constexpr Field moveX{"move-x", Role::Motion}, moveY{"move-y", Role::Motion}, moveSeconds{"move-seconds", Role::Motion};

/// The mean intensity in one channel, as in "mean_c0".
Field channelMean(int channel);

/// The mean, standard deviation, min, max and sum in one channel, as in "sd_c0". An only channel has no suffix.
std::array<Field, 5> intensities(int channel, int channels);

} // namespace fields

} // namespace ocellus::inline data
