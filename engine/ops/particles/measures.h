#pragma once

#include "engine/ops/particles/runs.h"

// Measures labelled runs. The structs mirror kernels/particles/object.cl and measures.cl, which explain them.

namespace ocellus::ops::particles {

/// The rows that an object spans, and where its runs lie.
struct Object {
    std::uint32_t notTop, bottom, notFront, back;
    std::uint32_t firstSlot;
    std::uint32_t firstRun, runCount;
};

/// The runs of one object in one row.
struct Slot {
    std::uint32_t offset, count;
};

/// The geometry of those runs.
struct RowShape {
    std::uint64_t sumOfX, sumOfSquares;
    std::uint32_t count;
    std::int32_t left, right;
    float boundary;
};

/// Their statistics in one channel.
struct RowIntensity {
    float count, sum, scatter, min, max;
};

/// Runs with consecutive labels, and a list with room for each label's object.
struct LabelledRuns {
    Runs runs;
    Words labels;
    AppendBuffer<Object> objects;
    std::vector<std::int32_t> numbers; ///< What to report for each label. If empty, the label itself.
};

/// Labels the objects in reading order.
LabelledRuns labelledRunsOf(Recorder& recorder, const Components& components);

/// Takes the objects from a label image. Calls Recorder::endPass().
LabelledRuns labelledRunsOf(Recorder& recorder, const Slab& slab, const LoadedImage& labels);

/// Adds a table of one of the two particle schemas to the detections. Calls Recorder::endPass().
void measureObjects(Recorder& recorder, const Slab& slab, Spacing spacing, const LabelledRuns& labelled,
                    const Samples& samples, const Schema& schema);

} // namespace ocellus::ops::particles
