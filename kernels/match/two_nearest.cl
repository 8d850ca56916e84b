// Finds each query descriptor's two nearest train descriptors by brute force. Descriptors have LENGTH elements.
//
// A work-item keeps LANES queries in registers. Its group streams one partition of one view's train descriptors through
// local memory, CHUNK at a time, and all its work-items read the same element at once. BATCH of them are summed in
// parallel, so that no multiply-add waits for the previous one.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"
#include "kernels/common/list.cl"
#include "kernels/match/best_two.cl"

enum { Quads = LENGTH / 4 };

typedef struct {
    FloatVec first, second;
    IntVec firstIndex, secondIndex;
} BestTwoVec;

__attribute__((always_inline)) static inline void
multiplyBatch(const float own[LENGTH][LANES], local const float4* trainDescriptors, FloatVec* products)
{
    UNROLL_ON_GPU
    for (int four = 0; four < Quads; ++four) {
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const float4 numbers = trainDescriptors[i * Quads + four];
            products[i] += numbers.x * LOAD_VEC(own[4 * four]);
            products[i] += numbers.y * LOAD_VEC(own[4 * four + 1]);
            products[i] += numbers.z * LOAD_VEC(own[4 * four + 2]);
            products[i] += numbers.w * LOAD_VEC(own[4 * four + 3]);
        }
    }
}

// The launch and `bests` have a row for each partition of each view.
KERNEL_1D void matchPartition(global const uint* counts, List list, global const float4* restrict descriptors,
                              global const float4* restrict trainDescriptors, global const uint* viewStarts, int parts,
                              global BestTwo* bests)
{
    local float4 chunk[CHUNK * Quads];
    const uint length = lengthOf(counts, list);
    if (get_group_id(0) * GROUP * LANES >= length)
        return;
    const uint firstOwn = get_global_id(0) * LANES;
    float own[LENGTH][LANES];
    UNROLL_ON_GPU
    for (int lane = 0; lane < LANES; ++lane) {
        UNROLL_ON_GPU
        for (int four = 0; four < Quads; ++four) {
            const float4 numbers = descriptors[(size_t)min(firstOwn + lane, length - 1) * Quads + four];
            own[4 * four][lane] = numbers.x;
            own[4 * four + 1][lane] = numbers.y;
            own[4 * four + 2][lane] = numbers.z;
            own[4 * four + 3][lane] = numbers.w;
        }
    }

    const int row = get_global_id(1);
    const int viewStart = viewStarts[row / parts];
    const int viewStop = viewStarts[row / parts + 1];
    const int partSize = (viewStop - viewStart + parts - 1) / parts;
    const int stop = min(viewStart + (row % parts + 1) * partSize, viewStop);
    BestTwoVec best = {(FloatVec)NO_DOT_PRODUCT, (FloatVec)NO_DOT_PRODUCT, (IntVec)0, (IntVec)0};
    for (int start = viewStart + row % parts * partSize; start < stop; start += CHUNK) {
        syncGroup();
#pragma unroll 4
        FOR_LOCAL (i, CHUNK * Quads)
            chunk[i] = trainDescriptors[min(start * Quads + i, stop * Quads - 1)];
        syncGroup();
#pragma unroll 1
        for (int batch = 0; batch < min(CHUNK, stop - start); batch += BATCH) {
            FloatVec products[BATCH] = {0};
            multiplyBatch(own, chunk + batch * Quads, products);
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                const int trainIndex = start + batch + i;
                const FloatVec product = trainIndex < stop ? products[i] : (FloatVec)NO_DOT_PRODUCT;
                UPDATE_BEST_TWO(best, product, (IntVec)trainIndex);
            }
        }
    }

    UNROLL_ON_GPU
    for (int lane = 0; lane < LANES; ++lane) {
        if (firstOwn + lane < length)
            bests[(size_t)row * list.y + firstOwn + lane] =
                (BestTwo){LANE(best.first, lane), LANE(best.second, lane), INT_LANE(best.firstIndex, lane),
                          INT_LANE(best.secondIndex, lane)};
    }
}

// For a single view: the index and distance of the nearest, and of the second nearest.
KERNEL_1D void listTwoNearest(global const BestTwo* bests, uint length, int parts, global float4* nearest)
{
    FOR_EACH_ITEM (index, length) {
        const BestTwo best = mergePartitions(bests + index, parts, length);
        nearest[index] =
            (float4)(best.firstIndex, distanceFromDot(best.first), best.secondIndex, distanceFromDot(best.second));
    }
}
