#pragma once

#include "engine/core/appearance.h"
#include "engine/measure/units.h"

namespace ocellus {

/// A number that each finding of one kind has. Tables, charts and files all get theirs from here.
struct Quantity {
    std::string_view name;
    Dimension dimension = Dimension::None;

    /// Of the finding at that place in its list. None if it could not be measured.
    std::function<std::optional<double>(const FrameResult&, std::size_t, const UnitScale&)> of;
};

/// The detector's own fields, and then what is measured.
std::span<const Quantity> quantitiesOf(Layer kind, bool isTracked);

/// Null if that kind has none of that name.
const Quantity* findQuantity(Layer kind, std::string_view name);

/// The kind that has statistics: circles if they were looked for, and else segments.
std::optional<Layer> sizedKindOf(const Detections& detections);

/// The diameter of circles, or the length of segments.
const Quantity& sizeQuantityOf(Layer kind);

/// One for each finding of that kind, in the frame's unit.
std::vector<double> sizesOf(const FrameResult& result, Layer kind);

} // namespace ocellus
