// Pairs a frame's keypoints with a reference's landmarks, from the two nearest that two_nearest.cl found in each view.
//
// A work-item takes one keypoint through the ratio test. A group then checks one pair against all the keypoints, whose
// descriptors have LENGTH numbers.

#include "kernels/common/group.cl"
#include "kernels/common/keypoint.cl"
#include "kernels/common/list.cl"
#include "kernels/match/best_two.cl"
#include "kernels/match/match_constants.h"

typedef struct {
    Keypoint keypoint;
    uint index, trainIndex;
    float distance, ratio;
} Pair;

enum { Parts = LENGTH / 16 };

static inline void loadDescriptor(global const float16* descriptors, uint index, float16* parts)
{
#pragma unroll
    for (int part = 0; part < Parts; ++part)
        parts[part] = descriptors[(size_t)index * Parts + part];
}

static inline float productWith(const float16* parts, global const float16* descriptors, uint index)
{
    float16 sum = 0;
#pragma unroll
    for (int part = 0; part < Parts; ++part)
        sum += parts[part] * descriptors[(size_t)index * Parts + part];
    const float8 eight = sum.lo + sum.hi;
    const float4 four = eight.lo + eight.hi;
    return (four.x + four.z) + (four.y + four.w);
}

// The grid's rows are the views.
KERNEL_1D void ratioTest(global const Keypoint* keypoints, List list, global const BestTwo* bests, int parts,
                         global uint* counts, global Pair* pairs, List pairList)
{
    FOR_EACH_ITEM (index, lengthOf(counts, list)) {
        const BestTwo best = mergePartitions(bests + get_global_id(1) * parts * list.y + index, parts, list.y);
        const float ratio = distanceFromDot(best.first) / distanceFromDot(best.second);
        uint slot;
        if (best.second > NO_DOT_PRODUCT && ratio < maxDistanceRatio && claimSlot(counts, pairList, &slot))
            pairs[slot] = (Pair){keypoints[index], index, best.firstIndex, distanceFromDot(best.first), ratio};
    }
}

KERNEL_1D void crossCheck(List list, global const float16* restrict descriptors,
                          global const float16* restrict trainDescriptors, global uint* counts,
                          global const Pair* pairs, List pairList, global Pair* kept, List keptList,
                          global SortKey* keys)
{
    local SumSpace space;
    FOR_EACH_GROUP (i, lengthOf(counts, pairList)) {
        const Pair pair = pairs[i];
        float16 own[Parts];
        loadDescriptor(trainDescriptors, pair.trainIndex, own);
        const int keypoints = pair.distance > crossCheckSlack ? lengthOf(counts, list) : 0;
        float best = -1;
        FOR_LOCAL (index, keypoints)
            best = max(best, productWith(own, descriptors, index));
        const float rivals =
            groupReduceSum((float8)(distanceFromDot(best) < pair.distance - crossCheckSlack), &space).s0;
        uint slot;
        if (isGroupLeader() && rivals == 0 && claimSlot(counts, keptList, &slot)) {
            kept[slot] = pair;
            keys[slot] = (SortKey){-pair.ratio, pair.index, pair.trainIndex, slot};
        }
    }
}
