#pragma once

#include "engine/data/table.h"

namespace ocellus::ops {

/// Descriptors have a length of one.
inline constexpr Field descriptorField{
    .name = "descriptor", .type = ColumnType::FloatList, .tolerance = {{.absolute = 0.1F}}, .isOptional = true};

inline constexpr std::array keypointFields{
    fields::x,
    fields::y,
    Field{.name = "size", .role = Role::Scale, .dimension = Dimension::Length, .tolerance = {{.relative = 0.02F}}},
    Field{.name = "angle", .role = Role::Angle, .tolerance = {{.absolute = 3}}},
    Field{"response", Role::Score},
    descriptorField};

inline constexpr Schema keypointSchema{{"keypoints", "keypoint", 0x00C08B}, ShapeKind::Keypoint, keypointFields};

/// One descriptor vector per keypoint, stored contiguously.
struct Descriptors {
    std::size_t length = 0;
    std::vector<float> values;

    /// Empty if the table has none.
    static Descriptors of(const Table& keypoints)
    {
        Descriptors descriptors;
        if (const Column* column = keypoints.find(descriptorField.name)) {
            for (const std::vector<float>& vector : std::get<std::vector<std::vector<float>>>(column->values)) {
                descriptors.length = vector.size();
                descriptors.values.insert(descriptors.values.end(), vector.begin(), vector.end());
            }
        }
        return descriptors;
    }
};

} // namespace ocellus::ops
