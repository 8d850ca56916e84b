// Matches a frame's keypoints to a reference's features, from the two nearest that two_nearest.cl found in each view.
//
// A work-item runs the ratio test for one keypoint. A group then cross-checks one match against all keypoints, whose
// descriptors have LENGTH elements.

#include "kernels/common/group.cl"
#include "kernels/common/keypoint.cl"
#include "kernels/common/list.cl"
#include "kernels/match/best_two.cl"
#include "kernels/match/match_constants.h"

typedef struct {
    Keypoint keypoint;
    uint index, trainIndex;
    float distance, ratio;
} DescriptorMatch;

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

// Each row of the launch is one view.
KERNEL_1D void ratioTest(global const Keypoint* keypoints, List list, global const BestTwo* bests, int parts,
                         global uint* counts, global DescriptorMatch* pairs, List pairList)
{
    FOR_EACH_ITEM (index, lengthOf(counts, list)) {
        const BestTwo best = mergePartitions(bests + get_global_id(1) * parts * list.y + index, parts, list.y);
        const float ratio = distanceFromDot(best.first) / distanceFromDot(best.second);
        uint slot;
        if (best.second > NO_DOT_PRODUCT && ratio < maxDistanceRatio && claimSlot(counts, pairList, &slot))
            pairs[slot] =
                (DescriptorMatch){keypoints[index], index, best.firstIndex, distanceFromDot(best.first), ratio};
    }
}

KERNEL_1D void crossCheck(List list, global const float16* restrict descriptors,
                          global const float16* restrict trainDescriptors, global uint* counts,
                          global const DescriptorMatch* pairs, List pairList, global DescriptorMatch* kept,
                          List keptList, global SortKey* keys)
{
    local ReduceScratch scratch;
    FOR_EACH_GROUP (i, lengthOf(counts, pairList)) {
        const DescriptorMatch pair = pairs[i];
        float16 own[Parts];
        loadDescriptor(trainDescriptors, pair.trainIndex, own);
        const int keypoints = pair.distance > crossCheckSlack ? lengthOf(counts, list) : 0;
        float best = -1;
        FOR_LOCAL (index, keypoints)
            best = max(best, productWith(own, descriptors, index));
        const float rivals =
            groupReduceSum((float8)(distanceFromDot(best) < pair.distance - crossCheckSlack), &scratch).s0;
        uint slot;
        if (isGroupLeader() && rivals == 0 && claimSlot(counts, keptList, &slot)) {
            kept[slot] = pair;
            keys[slot] = (SortKey){-pair.ratio, pair.index, pair.trainIndex, slot};
        }
    }
}
