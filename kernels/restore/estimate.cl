// The steps of deconvolution between its convolutions. A work-item takes one voxel, unless a kernel says otherwise.
//
// The estimate is larger than the observation by `margin` on each side, since light comes from beyond the border too
// (Bertero and Boccacci, 2005).

#include "kernels/restore/block.cl"
#include "kernels/restore/levels.cl"

static inline Triple withMargin(Triple size, Triple margin)
{
    return (Triple){size.x + 2 * margin.x, size.y + 2 * margin.y, size.z + 2 * margin.z};
}

static inline float startAt(global const float* observed, Triple size, Triple margin, int3 voxel, Levels levels)
{
    const float value = observed[voxelIndex(size, clampedTo(size, voxel - vectorOf(margin)))];
    return value > levels.start ? value : levels.start;
}

// The two arrays may be one.
KERNEL_2D void startEstimate(global const float* restrict observed, Triple size, Triple margin,
                             global const Levels* restrict levels, global float* estimate, global float* extrapolated)
{
    int3 voxel;
    if (!findOwnVoxel(withMargin(size, margin), &voxel))
        return;
    const int index = voxelIndex(withMargin(size, margin), voxel);
    estimate[index] = extrapolated[index] = startAt(observed, size, margin, voxel, *levels);
}

// The gradient by forward differences, divided by its length. Its softening keeps the explicit step stable. `ahead` are
// the offsets of the next voxels, or 0 at the border.
static inline float3 directionAt(global const float* value, int3 ahead, float zWeight, float softening)
{
    const float3 gradient =
        (float3)(value[ahead.x] - *value, value[ahead.y] - *value, zWeight * (value[ahead.z] - *value));
    const float soft = softening * *value;
    return gradient *
           rsqrt(gradient.x * gradient.x + gradient.y * gradient.y + gradient.z * gradient.z + soft * soft + FLT_MIN);
}

// Adds the step of total variation (Dey and others, 2006) to a round of Richardson-Lucy, and extrapolates with
// Nesterov's momentum (Wang and Miller, 2014). `next` holds `current` after that round, and gets the extrapolation.
// Smoothing is weaker where the estimate is far brighter than its observation, which keeps points and fibres sharp.
KERNEL_2D void regulariseEstimate(global const float* restrict observed, Triple size, Triple margin,
                                  global const Levels* restrict levels, int round, float zWeight,
                                  global const float* restrict current, global float* restrict next,
                                  global float* restrict estimate)
{
    int3 voxel;
    const Triple extent = withMargin(size, margin);
    if (!findOwnVoxel(extent, &voxel) || round >= levels->rounds)
        return;
    const Levels own = *levels;
    const int index = voxelIndex(extent, voxel);
    const int3 strides = (int3)(1, extent.x, extent.x * extent.y);
    const int3 ahead = voxel + 1 < vectorOf(extent) ? strides : (int3)0;
    const float softening = 2 * own.smoothing * (2 + zWeight * zWeight);
    const float3 here = directionAt(current + index, ahead, zWeight, softening);
    float divergence = here.x + here.y + zWeight * here.z;
    if (voxel.x > 0)
        divergence -= directionAt(current + index - 1, (int3)(1, ahead.yz), zWeight, softening).x;
    if (voxel.y > 0)
        divergence -=
            directionAt(current + index - strides.y, (int3)(ahead.x, strides.y, ahead.z), zWeight, softening).y;
    if (voxel.z > 0)
        divergence -=
            zWeight * directionAt(current + index - strides.z, (int3)(ahead.xy, strides.z), zWeight, softening).z;

    const float blurred = startAt(observed, size, margin, voxel, own) + own.noise;
    const float spread = blurred < current[index] ? blurred / current[index] : 1;
    const float updated = next[index] * (1 + own.smoothing * spread * spread * divergence);
    const float extrapolated = updated + round / (round + 2.0F) * (updated - estimate[index]);
    estimate[index] = updated;
    next[index] = extrapolated > minExtrapolation * updated ? extrapolated : minExtrapolation * updated;
}

// Turns the spectrum of the point spread function into that of the Wiener filter. Both spectra are divided by `gain`.
KERNEL_1D void makeWienerFilter(global float2* restrict filter, global const float2* restrict laplacian, uint count,
                                float gain, global const Levels* restrict levels)
{
    FOR_EACH_ITEM (i, count) {
        const float2 transfer = gain * filter[i];
        const float power =
            transfer.x * transfer.x + transfer.y * transfer.y + levels->smoothing * fabs(gain * laplacian[i].x);
        filter[i] = (float2)(transfer.x, -transfer.y) / (gain * fmax(power, FLT_EPSILON));
    }
}

// Adds the core's light to the totals: as it was observed, and as it is estimated. Where the observation is saturated
// or missing, its prediction counts. A group takes some rows.
KERNEL_1D void sumIntensity(global const float* restrict observed, global const float* restrict predicted,
                            global const float* restrict estimate, Block block, Triple margin,
                            global const Levels* restrict levels, global float2* restrict totals)
{
    local ReduceScratch scratch;
    if (block.size.x == 0)
        return;
    float8 sums = 0;
    FOR_EACH_GROUP (row, coreRowsOf(block)) {
        const int3 first = startOfCoreRow(block, row);
        const int index = voxelIndex(block.size, first);
        global const float* estimated = estimate + voxelIndex(withMargin(block.size, margin), first + vectorOf(margin));
        float2 rowSums = 0;
        FOR_LOCAL (x, block.coreEnd.x - block.coreStart.x) {
            const float value = observed[index + x];
            rowSums += (float2)(value < levels->saturation ? value : fmax(value, predicted[index + x]),
                                fmax(estimated[x], -levels->offset));
        }
        sums.s01 += rowSums;
    }
    sums = groupReduceSum(sums, &scratch);
    if (isGroupLeader())
        totals[get_group_id(0)] += sums.s01;
}

// One group. Finds the factor that keeps the light.
KERNEL_1D void findIntensityScale(global const float2* restrict totals, int count, global float* restrict scale)
{
    local ReduceScratch scratch;
    float8 sums = 0;
    FOR_LOCAL (i, count)
        sums.s01 += totals[i];
    sums = groupReduceSum(sums, &scratch);
    if (count > 0 && isGroupLeader())
        *scale = sums.s0 > 0 && sums.s1 > 0 ? fmin(sums.s0 / sums.s1, maxIntensityScale) : 1;
}

// Missing data stays missing.
KERNEL_2D void storeEstimate(global const float* restrict estimate, global const SAMPLE* restrict input, Block block,
                             int channel, Triple margin, global const Levels* restrict levels,
                             global float* restrict output)
{
    int3 voxel;
    if (!findOwnVoxel(block.size, &voxel))
        return;
    const int index = sampleIndex(block, channel, voxel);
    const float value = estimate[voxelIndex(withMargin(block.size, margin), voxel + vectorOf(margin))];
    output[index] = isfinite((float)input[index]) ? fmax(value + levels->offset, 0.0F) : NAN;
}

KERNEL_2D void scaleIntensity(global float* restrict output, Block block, int channel,
                              global const Levels* restrict levels, global const float* restrict scale)
{
    int3 voxel;
    if (!findOwnVoxel(block.size, &voxel))
        return;
    global float* own = output + sampleIndex(block, channel, voxel);
    const float scaled = levels->offset + *scale * (*own - levels->offset);
    *own = scaled < 0 ? 0 : scaled;
}

// Draws the point spread function in the middle of the full image, with a peak of 255.
KERNEL_2D void showPsf(global const float* restrict psf, Triple psfSize, float gain, Block block, int channel,
                       global float* restrict output)
{
    int3 voxel;
    if (!findOwnVoxel(block.size, &voxel))
        return;
    const int3 tap = voxel + vectorOf(block.origin) - vectorOf(block.fullSize) / 2 + vectorOf(psfSize) / 2;
    output[sampleIndex(block, channel, voxel)] =
        all(tap >= 0) && all(tap < vectorOf(psfSize)) ? gain * psf[voxelIndex(psfSize, tap)] : 0;
}
