#pragma once

#include "engine/ops/particles/slab.h"

// Bit masks, their runs, and the labelling of those. All of these buffers are shared by the tiles.

namespace ocellus::ops::particles {

using Words = Buffer<std::uint32_t>;

enum class MaskTest : std::int32_t { Above, AtMost, NotZero };

/// The pixels that pass the test in the channel whose number is `channel`'s first word. Calls Recorder::endPass().
Words packMask(Recorder& recorder, const Slab& slab, const Samples& samples, Words channel, MaskTest test, float level);

/// The pixels of a grey image that are not zero. Calls Recorder::endPass().
Words packMask(Recorder& recorder, const Slab& slab, const DeviceImage& image);

/// 255 on 0.
DeviceImage unpackMask(Recorder& recorder, const Slab& slab, Words bits);

/// Sets the parts of the background that have no path to the border.
void fillHoles(Recorder& recorder, const Slab& slab, Words bits);

/// A run by the positions of its first pixel and of the one after its last.
struct RunSpan {
    std::uint32_t start, end;
};

/// A mask's runs in reading order. See kernels/particles/run_list.cl.
struct Runs {
    Words bits, starts, offsets;
    AppendBuffer<RunSpan> list;
    Words parents, totals; ///< For each run. They start as sets of one run each, and as zero.

    /// A buffer with a word for each run.
    Words newArray(Recorder& recorder) const { return recorder.buffer<std::uint32_t>(list.info.capacity); }
};

/// The runs in which `values`, an image of 32-bit numbers, is constant. Calls Recorder::endPass().
Runs runsOfEqualValues(Recorder& recorder, const Slab& slab, Words bits, const DeviceImage& values);

/// Runs that are grouped into objects.
struct Components {
    Runs runs;
    Words roots; ///< For each run, the one that stands for its object
    Words flags; ///< For each run, 1 if it is the first of an object that is kept. Such a run must be a root.
};

/// The 8-connected parts of an image, or the 26-connected parts of a volume.
Components connectedComponents(Recorder& recorder, const Slab& slab, Words bits, std::uint32_t minArea = 0);

/// Each run's label: from 1 in reading order, or 0 if its object is dropped. The last goes to `counts[counter]`.
Words labelRuns(Recorder& recorder, const Components& components, Words counts, std::uint32_t counter);

/// A label image of the tile's area.
DeviceImage paintLabels(Recorder& recorder, const Slab& slab, const Components& components);

} // namespace ocellus::ops::particles
