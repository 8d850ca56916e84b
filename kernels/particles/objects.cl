// Sorts labelled runs by object, so that each object's lie together and in reading order.
//
// This needs no comparison sort. Each object gets a slot for every row of its bounding box, and the runs of one image
// row are ranked within their slots by one work-item. The objects' places in memory depend on timing, but not their
// contents.

#include "kernels/particles/object.cl"

// `objects` must be zero.
KERNEL_1D void boundObjects(Slab slab, global const uint* counts, global const Span* restrict runs, List runList,
                            global const uint* restrict labels, global Object* objects, List objectList)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, objectList) > 0 ? lengthIfItFits(counts, runList) : 0) {
        if (labels[run] == 0)
            continue;
        global Object* object = objects + labels[run] - 1;
        const int3 first = pixelAt(slab, runs[run].start);
        atomic_max(&object->notTop, ~first.y);
        atomic_max(&object->bottom, first.y);
        if (slab.depth > 1) {
            atomic_max(&object->notFront, ~first.z);
            atomic_max(&object->back, first.z);
        }
    }
}

KERNEL_1D void reserveSlots(Slab slab, global uint* counts, global Object* objects, List objectList, List slotList)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, objectList)) {
        const Rows rows = rowsOf(objects[i], slab);
        objects[i].firstSlot = atomic_add(counts + slotList.x, rows.height * rows.depth);
    }
}

// A work-item takes one row of the image. A run that continues the one before it gets no rank. `slots` must be zero.
KERNEL_1D void rankRuns(global const uint* restrict offsets, Slab slab, global const uint* counts,
                        global const Span* restrict runs, List runList, global const uint* restrict labels,
                        global const Object* restrict objects, global Slot* slots, List slotList,
                        global int* restrict ranks)
{
    const uint rows = slab.height * slab.depth;
    FOR_EACH_ITEM (row, lengthIfItFits(counts, slotList) > 0 ? rows : 0) {
        const int3 pixel = (int3)(0, row % slab.height, row / slab.height);
        const uint stop = row + 1 < rows ? offsets[(row + 1) * slab.words] : lengthIfItFits(counts, runList);
        uint2 previous = 0; // The label and the end
        for (uint run = offsets[row * slab.words]; run < stop; ++run) {
            const uint label = labels[run];
            const Span span = runs[run];
            const bool isNew = label != 0 && (label != previous.x || span.start != previous.y);
            ranks[run] = isNew ? slots[slotOf(objects[label - 1], slab, pixel)].count++ : -1;
            previous = (uint2)(label, span.end);
        }
    }
}

KERNEL_1D void reserveRuns(Slab slab, global uint* counts, global Object* objects, List objectList, global Slot* slots,
                           List slotList, List sortedList)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, slotList) > 0 ? lengthIfItFits(counts, objectList) : 0) {
        const Rows rows = rowsOf(objects[i], slab);
        global Slot* own = slots + objects[i].firstSlot;
        uint count = 0;
        for (int slot = 0; slot < rows.height * rows.depth; ++slot) {
            own[slot].offset = count;
            count += own[slot].count;
        }
        objects[i].firstRun = atomic_add(counts + sortedList.x, count);
        objects[i].runCount = count;
    }
}

KERNEL_1D void sortRuns(Slab slab, global const uint* counts, global const Span* restrict runs, List runList,
                        global const uint* restrict labels, global const int* restrict ranks,
                        global const Object* restrict objects, global const Slot* restrict slots,
                        global Run* restrict sorted, List sortedList)
{
    const uint count = lengthIfItFits(counts, sortedList) > 0 ? lengthIfItFits(counts, runList) : 0;
    FOR_EACH_ITEM (run, count) {
        if (ranks[run] < 0)
            continue;
        uint last = run;
        while (last + 1 < count && ranks[last + 1] < 0 && labels[last + 1] == labels[run])
            ++last;
        const Object object = objects[labels[run] - 1];
        const uint start = runs[run].start;
        sorted[object.firstRun + slots[slotOf(object, slab, pixelAt(slab, start))].offset + ranks[run]] =
            (Run){start, runs[last].end - start};
    }
}
