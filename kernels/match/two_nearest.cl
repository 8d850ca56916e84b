// Finds each descriptor's two nearest landmarks, exactly: every one is compared with every other, over LENGTH numbers.
//
// A work-item keeps LANES descriptors in registers. Its group takes one part of one view's landmarks through local
// memory, CHUNK at a time, and all its work-items read the same number at once. BATCH landmarks are summed side by
// side, so that no multiply-add waits for the one before.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"
#include "kernels/common/list.cl"
#include "kernels/match/best_two.cl"

enum { Quads = LENGTH / 4 };

typedef struct {
    Lanes first, second;
    Wholes firstPlace, secondPlace;
} BestOfLanes;

__attribute__((always_inline)) static inline void multiplyBatch(const float own[LENGTH][LANES],
                                                                local const float4* landmarks, Lanes* products)
{
    UNROLL_ON_GPU
    for (int four = 0; four < Quads; ++four) {
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const float4 numbers = landmarks[i * Quads + four];
            products[i] += numbers.x * LOAD_LANES(own[4 * four]);
            products[i] += numbers.y * LOAD_LANES(own[4 * four + 1]);
            products[i] += numbers.z * LOAD_LANES(own[4 * four + 2]);
            products[i] += numbers.w * LOAD_LANES(own[4 * four + 3]);
        }
    }
}

// The grid has a row for each part of each view, and so has `bests`.
GROUP_KERNEL void compareWithPart(global const uint* counts, List list, global const float4* restrict descriptors,
                                  global const float4* restrict landmarks, global const uint* viewStarts, int parts,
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
    const int share = (viewStop - viewStart + parts - 1) / parts;
    const int stop = min(viewStart + (row % parts + 1) * share, viewStop);
    BestOfLanes best = {(Lanes)NO_PRODUCT, (Lanes)NO_PRODUCT, (Wholes)0, (Wholes)0};
    for (int start = viewStart + row % parts * share; start < stop; start += CHUNK) {
        syncGroup();
#pragma unroll 4
        FOR_SHARE (i, CHUNK * Quads)
            chunk[i] = landmarks[min(start * Quads + i, stop * Quads - 1)];
        syncGroup();
#pragma unroll 1
        for (int batch = 0; batch < min(CHUNK, stop - start); batch += BATCH) {
            Lanes products[BATCH] = {0};
            multiplyBatch(own, chunk + batch * Quads, products);
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                const int place = start + batch + i;
                const Lanes product = place < stop ? products[i] : (Lanes)NO_PRODUCT;
                CONSIDER(best, product, (Wholes)place);
            }
        }
    }

    UNROLL_ON_GPU
    for (int lane = 0; lane < LANES; ++lane) {
        if (firstOwn + lane < length)
            bests[(size_t)row * list.y + firstOwn + lane] =
                (BestTwo){LANE(best.first, lane), LANE(best.second, lane), WHOLE_LANE(best.firstPlace, lane),
                          WHOLE_LANE(best.secondPlace, lane)};
    }
}

// For one view: the place and the distance of the nearest, and of the second.
GROUP_KERNEL void listTwoNearest(global const BestTwo* bests, uint length, int parts, global float4* nearest)
{
    FOR_EACH_ITEM (index, length) {
        const BestTwo best = bestOfParts(bests + index, parts, length);
        nearest[index] = (float4)(best.firstPlace, distanceAt(best.first), best.secondPlace, distanceAt(best.second));
    }
}
