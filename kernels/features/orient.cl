// A keypoint's angle. A group takes one keypoint: its work-items fill local memory with wavelets, and then each sums
// one sector from there. Nothing is added atomically, so every run gives the same bits.

#include "kernels/features/wavelet.cl"

enum { DiscSide = 2 * OrientationReach - 1, DiscSamples = DiscSide * DiscSide };

GROUP_KERNEL void orient(global const uint* restrict sums, Box area, Box core, global const uint* counts,
                         global Keypoint* keypoints, List list)
{
    local float4 wavelets[DiscSamples]; // z is the least product with a sector's middle that puts it in that sector
    local float2 sectors[SectorCount];
    const Integral integral = {sums, area};
    FOR_EACH_GROUP (index, lengthOf(counts, list)) {
        const float2 centre = (float2)(keypoints[index].x, keypoints[index].y);
        if (!inBox(core, convert_int2(centre)))
            continue;
        const float scale = scalePerSize * keypoints[index].size;
        FOR_SHARE (i, DiscSamples) {
            const float2 offset = (float2)(i % DiscSide - DiscSide / 2, i / DiscSide - DiscSide / 2);
            float2 slope = 0;
            if (dot(offset, offset) < OrientationReach * OrientationReach)
                slope = gaussian(offset, orientationBlur) * wavelet(integral, centre + scale * offset, rint(2 * scale));
            wavelets[i] = (float4)(slope, sectorCosine * sqrt(dot(slope, slope)), 0);
        }
        syncGroup();

        FOR_SHARE (sector, SectorCount) {
            const float2 middle = (float2)(cospi(2.0F * sector / SectorCount), sinpi(2.0F * sector / SectorCount));
            float2 sum = 0;
            for (int i = 0; i < DiscSamples; ++i) {
                const float4 slope = wavelets[i];
                sum += slope.x * middle.x + slope.y * middle.y >= slope.z ? slope.xy : (float2)0;
            }
            sectors[sector] = sum;
        }
        syncGroup();

        if (leadsGroup()) {
            float2 longest = sectors[0];
            for (int sector = 1; sector < SectorCount; ++sector) {
                if (dot(sectors[sector], sectors[sector]) > dot(longest, longest))
                    longest = sectors[sector];
            }
            keypoints[index].angle = fmod(180 * atan2pi(longest.y, longest.x) + 360, 360);
        }
    }
}
