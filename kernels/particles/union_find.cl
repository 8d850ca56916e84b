// Disjoint sets that many work-items may join at once, as in Playne and Hawick, "A new algorithm for parallel
// connected-component labelling on GPUs" (2018). A parent only ever decreases, so a set's root is its smallest member,
// whatever the order of the work.

static inline uint parentOf(global uint* parents, uint node)
{
    return atomic_or(parents + node, 0);
}

// Halves the path as it goes, which keeps a spiral from taking quadratic time.
static inline uint findRoot(global uint* parents, uint node)
{
    for (uint parent = parentOf(parents, node); parent != node; parent = parentOf(parents, node)) {
        const uint grandparent = parentOf(parents, parent);
        if (grandparent == parent)
            return parent;
        atomic_min(parents + node, grandparent);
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
        a = atomic_min(parents + higher, b);
        if (a == higher)
            return;
    }
}
