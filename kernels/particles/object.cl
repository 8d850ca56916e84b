// An object's runs, and the index of them by row. The structs mirror engine/ops/particles/measures.h.

#include "kernels/particles/run_list.cl"

typedef struct {
    uint start, length;
} Run;

// The top and the front are stored inverted, so that all four bounds start at zero and only grow.
typedef struct {
    uint notTop, bottom, notFront, back;
    uint firstSlot;
    uint firstRun, runCount;
} Object;

// The runs of one object in one row. The offset counts from the object's first run.
typedef struct {
    uint offset, count;
} Slot;

static inline Rows rowsOf(Object object, Slab slab)
{
    const int top = ~object.notTop;
    const int front = slab.depth > 1 ? ~object.notFront : 0;
    return (Rows){top, front, object.bottom + 1 - top, object.back + 1 - front};
}

// The pixel's row must be among the object's.
static inline uint slotOf(Object object, Slab slab, int3 pixel)
{
    const Rows rows = rowsOf(object, slab);
    return object.firstSlot + (pixel.z - rows.front) * rows.height + pixel.y - rows.top;
}
