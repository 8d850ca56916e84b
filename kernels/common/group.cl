// Work-group loops, barriers, atomics and reductions.
//
// A kernel that loops with FOR_LOCAL is correct for any work-group size GROUP. The CPU tuning sets it to 1: the loops
// then run sequentially through memory, and the barriers and local atomics below cost nothing.

#define KERNEL_1D kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define KERNEL_2D kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))

// Strided loops over 0..count: across the work-items of a group, across all work-items, and across the groups.
#define FOR_LOCAL(i, count) for (int i = GROUP == 1 ? 0 : (int)get_local_id(0); i < (count); i += GROUP)
#if GROUP == 1
// On a CPU each work-item takes one contiguous part, which suits the cache.
#define FOR_EACH_ITEM(i, count)                                                                                        \
    for (uint i##Count = (count), i##Part = i##Count / (uint)get_global_size(0) + 1, i = get_global_id(0) * i##Part,   \
              i##Stop = min(i + i##Part, i##Count);                                                                    \
         i < i##Stop; ++i)
#else
#define FOR_EACH_ITEM(i, count) for (uint i = get_global_id(0), end = (count); i < end; i += get_global_size(0))
#endif
#define FOR_EACH_GROUP(i, count) for (uint i = get_group_id(0), end = (count); i < end; i += get_num_groups(0))

// A GPU keeps an array in registers only if every index is a constant.
#if GROUP == 1
#define UNROLL_ON_GPU
#else
#define UNROLL_ON_GPU _Pragma("unroll")
#endif

static inline bool isGroupLeader(void)
{
    return get_local_id(0) == 0;
}

static inline void syncGroup(void)
{
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// For global memory that the group both reads and writes.
static inline void syncGroupGlobal(void)
{
#if GROUP > 1
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

// Returns the old count.
static inline uint atomicIncLocal(local uint* counter)
{
    return GROUP == 1 ? (*counter)++ : atomic_inc(counter);
}

// Returns the old sum.
static inline uint atomicAddLocal(local uint* sum, uint value)
{
    return GROUP == 1 ? (*sum += value) - value : atomic_add(sum, value);
}

enum { SumWays = GROUP > 64 ? 8 : 4 };

// Aligned, so that a GPU moves four floats at once.
typedef struct __attribute__((aligned(32))) {
    float parts[GROUP * 8];
    float subtotals[SumWays * 8];
} ReduceScratch;

// Every work-item gets the sums. The order of addition is fixed, so they are deterministic.
static inline float8 groupReduceSum(float8 values, local ReduceScratch* scratch)
{
#if GROUP > 1
    ((local float8*)scratch->parts)[get_local_id(0)] = values;
    syncGroup();
    FOR_LOCAL (column, SumWays * 8) {
        float subtotal = 0;
        for (int i = column; i < GROUP * 8; i += SumWays * 8)
            subtotal += scratch->parts[i];
        scratch->subtotals[column] = subtotal;
    }
    syncGroup();
    values = 0;
    for (int way = 0; way < SumWays; ++way)
        values += ((local const float8*)scratch->subtotals)[way];
#endif
    return values;
}
