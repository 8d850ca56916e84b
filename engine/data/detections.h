#pragma once

#include "engine/data/table.h"

namespace ocellus::inline data {

/// The value that a step chose for a setting that was left automatic.
struct AutomaticValue {
    std::string_view setting; ///< A literal, or interned
    double value = 0;
    int step = 0;            ///< The index in the pipeline
    std::string_view option; ///< Replaces `value` for a setting that is a choice. A literal, or interned.

    bool operator==(const AutomaticValue&) const = default;
};

/// What the steps found in one frame.
struct Detections {
    /// One per schema, even if empty, in the order in which the detectors ran. Steps of one kind share a table.
    std::vector<Table> tables;

    /// Candidates just under a detector's threshold. They are shown faintly, and never exported.
    std::vector<Table> nearMisses;
    static constexpr std::size_t maxNearMisses = 2000;

    /// From the reference to `align`'s input image. It is passed on to the warp step.
    std::optional<Homography> motion;

    /// A step that works on each channel separately has a value for each.
    std::vector<AutomaticValue> automatic;

    /// The first table for which `isWanted(schema)` holds, or null.
    template <typename Predicate>
    const Table* findIf(Predicate isWanted) const
    {
        const auto found = std::ranges::find_if(tables, isWanted, &Table::schema);
        return found == tables.end() ? nullptr : &*found;
    }

    const Table* find(const Schema& schema) const;
    const Table* find(ShapeKind shape) const;
    const Table* findWith(Role role) const;

    /// The table that is summarised: the first whose rows have an area, or else a size. Null if none has.
    const Table* sized() const;
    Table* sized();

    /// The table that is tracked: the sized one, or else the first whose rows have a position. Null if none has.
    const Table* tracked() const;
    Table* tracked();

    /// The tables whose rows lie in a volume.
    std::vector<Table> volumetric() const;

    /// Appends another step's or another slice's detections.
    void append(Detections other);

    /// Marks everything as made by the step with that index.
    void setStep(int index);

    /// Converted to the mapping's source coordinates.
    Detections mapped(const ScaleOffset& mapping) &&;

    /// Whether the same rows are in the same places, whatever has been measured about them.
    bool hasSameShapes(const Detections& other) const;

    bool operator==(const Detections&) const = default;
};

} // namespace ocellus::inline data
