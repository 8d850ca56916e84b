#pragma once

#include "engine/data/appearance.h"
#include "engine/data/units.h"

namespace ocellus::analysis {

/// A named value that every detection of one kind has. Tables, charts and files all get their columns from these.
struct Quantity {
    std::string_view name;
    Dimension dimension = Dimension::None;

    /// The value for the detection at the given index. None if it could not be measured.
    std::function<std::optional<double>(const FrameResult&, std::size_t, const UnitScale&)> of;
};

/// The detector's own fields, followed by the measured quantities.
std::span<const Quantity> quantitiesOf(Layer kind, bool isTracked);

/// Null if that kind has no quantity of that name.
const Quantity* findQuantity(Layer kind, std::string_view name);

/// The kind that statistics are computed for: circles if their detector ran, and otherwise segments.
std::optional<Layer> sizedKindOf(const Detections& detections);

/// The diameter of circles, or the length of segments.
const Quantity& sizeQuantityOf(Layer kind);

/// The size of each detection of that kind, in the frame's unit.
std::vector<double> sizesOf(const FrameResult& result, Layer kind);

} // namespace ocellus::analysis
