// Decides which pixels belong to particles. The threshold varies over the image: it is interpolated from the values on
// nearby edges, as in Yanowitz and Bruckstein, "A new method for image segmentation" (1989). A dim object beside a
// bright one is thus outlined at its own edge. Unless stated, a work-item takes one pixel.

#include "kernels/particles/levels.cl"

// The histogram of gradients has, for each bin, these sums over its samples.
enum { Samples, BrightLogs, DarkLogs, Curvatures, CurvatureSizes };

static inline uint stepsOfLog(float value, int perOctave)
{
    return clamp((int)(perOctave * (log2(value) + HalfLogRange)), 0, 2 * HalfLogRange * perOctave - 1);
}

// Of the contour through the pixel. It is positive on the outline of a bright disc.
static inline float curvatureAt(global const float* value, Around to)
{
    const float2 g = 0.5F * (float2)(value[to.right] - value[to.left], value[to.down] - value[to.up]);
    const float size = sqrt(g.x * g.x + g.y * g.y);
    const float2 unit = g / size;
    const float3 h = hessianAt(value, to);
    const float curvature = (2 * h.z * unit.x * unit.y - h.x * unit.y * unit.y - h.y * unit.x * unit.x) / size;
    return size > 0 ? clamp(curvature / maxCurvature, -1.0F, 1.0F) : 0;
}

// Groups count every `stride`-th pixel in local memory. Each row starts further along than the one before.
KERNEL_1D void countEdges(global const float* restrict smoothed, Slab slab, float sliceSpacing,
                          global const float2* restrict envelopes, CellGrid grid, int stride, global uint* totals)
{
    local uint sums[EdgeSums * EdgeBins];
    FOR_LOCAL (i, EdgeSums * EdgeBins)
        sums[i] = 0;
    syncGroup();
    const int perRow = stride > 0 ? (slab.width + stride - 1) / stride : 0;
    FOR_EACH_ITEM (i, perRow * slab.core.height * slab.core.depth) {
        const int row = i / perRow;
        int3 pixel = (int3)(i % perRow * stride, slab.core.top + row % slab.core.height,
                            slab.core.front + row / slab.core.height);
        pixel.x += (pixel.y + pixel.z) % stride;
        if (pixel.x >= slab.width)
            continue;
        global const float* value = smoothed + indexOf(slab, pixel);
        const Around to = around(slab, pixel);
        const float gradient = gradientAt(value, to, sliceSpacing);
        if (!(gradient > flatGradient * fabs(*value)))
            continue;
        const float2 heights = max((float2)(*value, -*value) - envelopesAt(envelopes, grid, pixel), gradient);
        const int curvature = CurvatureSteps * curvatureAt(value, to);
        local uint* bin = sums + EdgeSums * stepsOfLog(gradient, BinsPerOctave);
        atomicIncLocal(bin + Samples);
        atomicAddLocal(bin + BrightLogs, stepsOfLog(heights.x, LogSteps));
        atomicAddLocal(bin + DarkLogs, stepsOfLog(heights.y, LogSteps));
        atomicAddLocal(bin + Curvatures, curvature);
        atomicAddLocal(bin + CurvatureSizes, abs(curvature));
    }
    syncGroup();
    FOR_LOCAL (i, EdgeSums * EdgeBins) {
        if (sums[i] != 0)
            atomic_add(totals + i, sums[i]);
    }
}

// One group. `givenSign` is 0 if the polarity is automatic.
KERNEL_1D void findLevels(global const uint* restrict totals, int bins, global const Background* restrict background,
                          float givenSign, global Levels* levels)
{
    local ReduceScratch reduction;
    local uint counts[EdgeBins];
    local uint sections[EdgeBins / SectionBins];
    local float noiseBin;
    if (bins != EdgeBins) // The warm-up launch has smaller buffers.
        return;
    FOR_LOCAL (bin, EdgeBins)
        counts[bin] = totals[EdgeSums * bin + Samples];
    syncGroup();
    FOR_LOCAL (section, EdgeBins / SectionBins) {
        uint sum = 0;
        for (int i = 0; i < SectionBins; ++i)
            sum += counts[section * SectionBins + (i + section) % SectionBins];
        sections[section] = sum;
    }
    syncGroup();
    if (isGroupLeader()) {
        float rank = 0;
        for (int section = 0; section < EdgeBins / SectionBins; ++section)
            rank += noiseQuantile * sections[section];
        int bin = 0;
        for (; bin + SectionBins < EdgeBins && sections[bin / SectionBins] < rank; bin += SectionBins)
            rank -= sections[bin / SectionBins];
        for (; bin + 1 < EdgeBins && counts[bin] < rank; ++bin)
            rank -= counts[bin];
        noiseBin = bin + rank / max(counts[bin], 1U);
    }
    syncGroup();

    // Weighted means over the edges, each weighted by the square of its gradient's excess over the noise.
    const float noise = exp2(noiseBin / BinsPerOctave - HalfLogRange) / noiseAtQuantile;
    float8 sums = 0;
    FOR_LOCAL (bin, EdgeBins) {
        global const uint* own = totals + EdgeSums * bin;
        const float logGradient = (bin + 0.5F) / BinsPerOctave - HalfLogRange;
        const float excess = clamp(exp2(logGradient) / noise - clearEdgeToNoise, 0.0F, 1e9F);
        sums += excess * excess *
                (float8)(own[Samples], own[Samples] * logGradient, own[BrightLogs], own[DarkLogs], (int)own[Curvatures],
                         own[CurvatureSizes], 0, 0);
    }
    sums = groupReduceSum(sums, &reduction);
    if (!isGroupLeader())
        return;
    const float evidence = sums.s4 / (sums.s5 + FLT_MIN) + envelopeWeight * background->brightness;
    const float sign = givenSign != 0 ? givenSign : evidence >= 0 ? 1 : -1;
    const float level =
        sums.s0 > 0 ? exp2(((sign > 0 ? sums.s2 : sums.s3) / sums.s0 + 0.5F) / LogSteps - HalfLogRange) : INFINITY;
    *levels = (Levels){sign, noise, level, sums.s0 > 0 ? exp2(sums.s1 / sums.s0) : INFINITY,
                       (sign > 0 ? background->meanLower : background->meanUpper) + sign * thresholdToLevel * level};
}

// Makes objects bright, subtracts the background, and suppresses the detail that is too faint to be more than noise.
KERNEL_2D void normalise(global const float* restrict fine, global const float* restrict coarse, Slab slab,
                         global const float2* restrict envelopes, CellGrid grid, global const Levels* restrict found,
                         global float* restrict heights)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    const Levels levels = *found;
    const int index = indexOf(slab, pixel);
    const float detail = fine[index] - coarse[index];
    const float ratio = detail / max(faintDetailToNoise * levels.noise, faintDetailToLevel * levels.level);
    const float2 both = envelopesAt(envelopes, grid, pixel);
    heights[index] = levels.sign * (fine[index] - detail / (1 + ratio * ratio)) - (levels.sign > 0 ? both.x : both.y);
}

// Writes two images, one after the other: each edge pixel's weight, and that times the threshold that it suggests, as a
// fraction of the typical level. The weight is the gradient relative to the brightness, so dim edges count as well.
KERNEL_2D void weighEdges(global const float* restrict heights, Slab slab, float sliceSpacing,
                          global const Levels* restrict found, global float* restrict weights)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    const Levels levels = *found;
    const int index = indexOf(slab, pixel);
    const float gradient = gradientAt(heights + index, around(slab, pixel), sliceSpacing);
    const float height = max(heights[index], 0.0F);
    const float sharpness =
        max(gradient - faintEdgeToNoise * levels.noise, 0.0F) / (height + dimmestToLevel * levels.level);
    const float weight = sharpness * sqrt(sqrt(sharpness));
    weights[index] = weight;
    weights[slab.width * slab.area.height * slab.area.depth + index] =
        weight * (height - outwardShift * gradient) / levels.level;
}

// `near` and `far` are the two images of weighEdges(), blurred. Valleys are deepened, which opens the contacts of
// objects that touch.
KERNEL_2D void classifyPixels(global const float* restrict plane, global const float* restrict fine,
                              global const float* restrict heights, global const float* restrict near,
                              global const float* restrict far, Slab slab, global const Levels* restrict found,
                              global uchar* restrict mask)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.core, 1, &pixel))
        return;
    const Levels levels = *found;
    const int index = indexOf(slab, pixel);
    const int second = slab.width * slab.area.height * slab.area.depth + index;
    const float nearby = (near[second] + farEdgeWeight * far[second] + typicalLevelWeight) /
                         (near[index] + farEdgeWeight * far[index] + typicalLevelWeight);
    const float threshold =
        max(levels.level * max(thresholdToLevel * nearby, minThresholdToLevel), minThresholdToNoise * levels.noise);
    const float3 h = hessianAt(heights + index, around(slab, pixel));
    const float valley = 0.5F * (h.x + h.y) + sqrt(0.25F * (h.x - h.y) * (h.x - h.y) + h.z * h.z);
    const float darkness = levels.sign * (fine[index] - plane[index]) - darkDetailToNoise * levels.noise -
                           darkDetailToLevel * levels.level;
    mask[index] = heights[index] - sharpeningGain * max(darkness, 0.0F) -
                      valleyGain * max(valley - valleyToNoise * levels.noise, 0.0F) >
                  threshold;
}
