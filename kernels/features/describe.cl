// SURF's orientation and its 64-number descriptor, both from Haar wavelets on the integral image.
//
// A group takes one keypoint. Its work-items first fill local memory with wavelets, and then each sums one sector or
// one number of the descriptor from there. Nothing is added atomically, so every run gives the same bits.

#include "kernels/features/keypoint.cl"

// The slopes along x and y over a square of twice `reach`, or zero if that is not wholly in the picture.
static inline float2 wavelet(Integral integral, float2 place, int reach)
{
    // The square's middle is the corner between pixels that is nearest to `place`.
    const int x = (int)floor(place.x) + 1;
    const int y = (int)floor(place.y) + 1;
    if (!inBox(integral.area + (int4)(reach, reach, 1 - reach, 1 - reach), (int2)(x, y)))
        return 0;
    const uint whole = boxSum(integral, x - reach, y - reach, x + reach, y + reach);
    return (float2)(as_int(whole - 2 * boxSum(integral, x - reach, y - reach, x, y + reach)),
                    as_int(whole - 2 * boxSum(integral, x - reach, y - reach, x + reach, y)));
}

static inline float gaussian(float2 offset, float sigma)
{
    return exp(-dot(offset, offset) / (2 * sigma * sigma));
}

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

// Numbers 4c to 4c + 3 are cell c's sums of du, dv, |du| and |dv|, where u lies along the keypoint's angle.
static inline float sumOfCell(local const float* patch, int number)
{
    const int cell = number / 4;
    const int2 place = (int2)(cell % CellsAcross, cell / CellsAcross);
    local const float* corner = patch + 2 * CellSpacing * (place.y * PatchSamples + place.x) + number % 2;
    float sum = 0;
#pragma unroll
    for (int row = 0; row < CellSamples; ++row) {
        float rowSum = 0;
#pragma unroll
        for (int column = 0; column < CellSamples; ++column) {
            const float slope = corner[2 * (row * PatchSamples + column)];
            rowSum +=
                gaussian((float2)(column - CellSamples / 2, 0), sampleBlur) * (number % 4 < 2 ? slope : fabs(slope));
        }
        sum += gaussian((float2)(0, row - CellSamples / 2), sampleBlur) * rowSum;
    }
    return sum * gaussian(convert_float2(place) - 0.5F * (CellsAcross - 1), cellBlur);
}

GROUP_KERNEL void describe(global const uint* restrict sums, Box area, Box core, global const uint* counts,
                           global const Keypoint* keypoints, List list, global float* restrict descriptors)
{
    local float patch[2 * PatchSamples * PatchSamples];
    local float numbers[DescriptorLength];
    const Integral integral = {sums, area};
    FOR_EACH_GROUP (index, lengthOf(counts, list)) {
        const Keypoint keypoint = keypoints[index];
        if (!inBox(core, (int2)(keypoint.x, keypoint.y)))
            continue;
        const float scale = scalePerSize * keypoint.size;
        const float2 u = (float2)(cospi(keypoint.angle / 180), sinpi(keypoint.angle / 180));
        const float2 v = (float2)(-u.y, u.x);
        FOR_SHARE (i, PatchSamples * PatchSamples) {
            const float2 offset = scale * ((float2)(i % PatchSamples, i / PatchSamples) - 0.5F * (PatchSamples - 1));
            const float2 slope =
                wavelet(integral, (float2)(keypoint.x, keypoint.y) + offset.x * u + offset.y * v, rint(scale));
            vstore2((float2)(dot(slope, u), dot(slope, v)), i, patch);
        }
        syncGroup();

        FOR_SHARE (number, DescriptorLength)
            numbers[number] = sumOfCell(patch, number);
        syncGroup();

        float squares = 0;
        for (int number = 0; number < DescriptorLength; ++number)
            squares += numbers[number] * numbers[number];
        FOR_SHARE (number, DescriptorLength)
            descriptors[(size_t)index * DescriptorLength + number] = squares > 0 ? numbers[number] / sqrt(squares) : 0;
    }
}
