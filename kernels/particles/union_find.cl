// Disjoint sets that many work-items may join at once, as in Playne and Hawick, "A new algorithm for parallel
// connected-component labelling on GPUs" (2018). A parent only ever decreases, so a set's root is its smallest member,
// whatever the order of the work.

// The CPU tuning runs these kernels in one work-item, which is quicker than paying for atomics.
enum { IsSequential = GROUP * GROUPS == 1 };

static inline uint parentOf(global uint* parents, uint node)
{
    return IsSequential ? parents[node] : atomic_or(parents + node, 0);
}

// Returns the old parent.
static inline uint lowerParent(global uint* parents, uint node, uint parent)
{
    if (!IsSequential)
        return atomic_min(parents + node, parent);
    const uint old = parents[node];
    parents[node] = min(old, parent);
    return old;
}

// Halves the path as it goes, which keeps a spiral from taking quadratic time.
static inline uint findRoot(global uint* parents, uint node)
{
    for (uint parent = parentOf(parents, node); parent != node; parent = parentOf(parents, node)) {
        const uint grandparent = parentOf(parents, parent);
        if (grandparent == parent)
            return parent;
        lowerParent(parents, node, grandparent);
        node = grandparent;
    }
    return node;
}

static inline void unite(global uint* parents, uint a, uint b)
{
    while (true) {
        a = findRoot(parents, a);
        b = findRoot(parents, b);
        if (a == b)
            return;
        const uint higher = max(a, b);
        b = min(a, b);
        a = lowerParent(parents, higher, b);
        if (a == higher)
            return;
    }
}
