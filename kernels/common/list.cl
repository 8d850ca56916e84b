// Append buffers whose length is counted on the device, and their sort keys.

// x is the index of the list's length in the step's `counts`, and y is its capacity.
typedef uint2 List;

static inline uint lengthOf(global const uint* counts, List list)
{
    return min(counts[list.x], list.y);
}

// For a list whose items refer to each other. If it overflowed, later kernels do nothing until the frame runs again.
static inline uint lengthIfItFits(global const uint* counts, List list)
{
    return counts[list.x] <= list.y ? counts[list.x] : 0;
}

// Reserves the next slot. Returns false if the list is full; the count then tells the host the capacity needed.
static inline bool claimSlot(global uint* counts, List list, uint* slot)
{
    *slot = atomic_inc(counts + list.x);
    return *slot < list.y;
}

// The order of slots is not deterministic, so ties in strength are broken by position and then detail. That pair must
// be unique within a list.
typedef struct __attribute__((aligned(16))) {
    float strength;
    uint position;
    uint detail;
    uint slot;
} SortKey;

static inline bool comesBefore(SortKey a, SortKey b)
{
    if (a.strength != b.strength)
        return a.strength > b.strength;
    return a.position != b.position ? a.position < b.position : a.detail < b.detail;
}
