// Computes keypoint orientations. A group takes one keypoint: its work-items load wavelet responses into local memory,
// then sum LANES sectors each. It uses no atomics, so the result is deterministic.

#include "kernels/common/lanes.cl"
#include "kernels/features/wavelet.cl"

enum { DiscSide = 2 * OrientationRadius - 1, DiscSamples = DiscSide * DiscSide };

static inline float2 discOffset(int i)
{
    return (float2)(i % DiscSide - DiscSide / 2, i / DiscSide - DiscSide / 2);
}

KERNEL_1D void orient(global const uint* restrict sums, Box area, Box core, global const uint* counts,
                      global Keypoint* keypoints, List list)
{
    local float4 wavelets[DiscSamples]; // z is the min dot product with a sector's direction to be in that sector
    local float2 sectors[SectorCount];
    local float weights[DiscSamples], middleX[SectorCount], middleY[SectorCount];
    const Integral integral = {sums, area};
    if (get_group_id(0) >= lengthOf(counts, list))
        return;
    FOR_LOCAL (i, DiscSamples)
        weights[i] = dot(discOffset(i), discOffset(i)) < OrientationRadius * OrientationRadius
                         ? gaussian(discOffset(i), orientationSigma)
                         : 0;
    FOR_LOCAL (sector, SectorCount) {
        middleX[sector] = cospi(2.0F * sector / SectorCount);
        middleY[sector] = sinpi(2.0F * sector / SectorCount);
    }
    syncGroup();

    FOR_EACH_GROUP (index, lengthOf(counts, list)) {
        const float2 centre = (float2)(keypoints[index].x, keypoints[index].y);
        if (!inBox(core, convert_int2(centre)))
            continue;
        const float scale = scalePerSize * keypoints[index].size;
        FOR_LOCAL (i, DiscSamples) {
            const float2 gradient =
                weights[i] > 0 ? weights[i] * wavelet(integral, centre + scale * discOffset(i), nearestInt(2 * scale))
                               : (float2)0;
            wavelets[i] = (float4)(gradient, sectorCosine * sqrt(dot(gradient, gradient)), 0);
        }
        syncGroup();

        FOR_LOCAL (run, SectorCount / LANES) {
            const FloatVec x = LOAD_VEC(middleX + run * LANES);
            const FloatVec y = LOAD_VEC(middleY + run * LANES);
            FloatVec sumX = 0;
            FloatVec sumY = 0;
            for (int i = 0; i < DiscSamples; ++i) {
                const float4 gradient = wavelets[i];
                const IntVec isInside = gradient.x * x + gradient.y * y >= gradient.z;
                sumX += isInside ? (FloatVec)gradient.x : (FloatVec)0;
                sumY += isInside ? (FloatVec)gradient.y : (FloatVec)0;
            }
            for (int lane = 0; lane < LANES; ++lane)
                sectors[run * LANES + lane] = (float2)(LANE(sumX, lane), LANE(sumY, lane));
        }
        syncGroup();

        if (isGroupLeader()) {
            float2 longest = sectors[0];
            for (int sector = 1; sector < SectorCount; ++sector) {
                if (dot(sectors[sector], sectors[sector]) > dot(longest, longest))
                    longest = sectors[sector];
            }
            keypoints[index].angle = fmod(180 * atan2pi(longest.y, longest.x) + 360, 360);
        }
    }
}
