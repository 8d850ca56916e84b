// Lists that are appended to and counted on the device, and the keys that put them in order.

// The place of the list's length among the step's `counts`, and its capacity.
typedef uint2 List;

static inline uint lengthOf(global const uint* counts, List list)
{
    return min(counts[list.x], list.y);
}

// Claims the next slot. False means that the list is full: the count then tells the host how much room it needs.
static inline bool claimSlot(global uint* counts, List list, uint* slot)
{
    *slot = atomic_inc(counts + list.x);
    return *slot < list.y;
}

// Slots are claimed in no fixed order, so ties in strength are broken by where the item came from. No two items of a
// list may have the same place and detail.
typedef struct __attribute__((aligned(16))) {
    float strength;
    uint place;
    uint detail;
    uint slot;
} SortKey;

static inline bool comesBefore(SortKey a, SortKey b)
{
    if (a.strength != b.strength)
        return a.strength > b.strength;
    return a.place != b.place ? a.place < b.place : a.detail < b.detail;
}
