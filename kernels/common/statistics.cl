// Estimates an image's noise and contrast from histograms of its gradients, so that thresholds can be automatic and
// independent of bit depth. Groups count a sparse grid of pixels in local memory; one group then reads the quantiles.
//
// Gradients come from an image of type SAMPLE, which may be blurred. Defects and overlays are recognised in the
// unblurred image, of type ORIGINAL. The first HISTOGRAMS of the GradientHistograms are used.

#include "kernels/common/box.cl"
#include "kernels/common/gradient_stats.cl"
#include "kernels/common/log_histogram.cl"
#include "kernels/common/neighbours.cl"
#include "kernels/common/sobel.cl"

// The step height among the pixel's neighbours, in the channel where it is largest. Negative if that channel is
// saturated or has a plateau.
static inline float cleanStepAt(global const ORIGINAL* original, int2 size, int channels, int2 pixel)
{
    const float saturated = sizeof(ORIGINAL) == 1 ? UCHAR_MAX : sizeof(ORIGINAL) == 2 ? USHRT_MAX : INFINITY;
    float largest = -1;
    bool isClean = false;
    for (int channel = 0; channel < channels; ++channel) {
        float values[8];
#pragma unroll
        for (int i = 0; i < 8; ++i)
            values[i] = original[channel * size.x * size.y + neighbourIndex(pixel, size, i)];
        const Neighbours neighbours = orderNeighbours(values);
        if (neighbours.high - neighbours.low > largest) {
            largest = neighbours.high - neighbours.low;
            isClean = !touchesPlateau(neighbours) && neighbours.max < saturated;
        }
    }
    return isClean ? largest : -1;
}

// Immerkaer's noise residual, the largest of any channel. Smooth shading and axis-aligned edges give zero.
static inline float residualAt(Image image, int2 pixel)
{
    const int2 size = (int2)(image.width, image.height);
    float largest = 0;
    for (int channel = 0; channel < image.channels; ++channel) {
        float sum = 0;
        for (int i = 0; i < 9; ++i) {
            const int2 other = clamp(pixel + (int2)(i % 3 - 1, i / 3 - 1), (int2)0, size - 1);
            sum += (i / 3 == 1 ? -2 : 1) * (i % 3 == 1 ? -2 : 1) *
                   (float)image.samples[(channel * size.y + other.y) * size.x + other.x];
        }
        largest = fmax(largest, fabs(sum));
    }
    return largest;
}

KERNEL_1D void countGradients(global const SAMPLE* samples, global const ORIGINAL* original, Box area, int channels,
                              Box core, int stride, global uint* totals)
{
    local LogHistogram histograms[HISTOGRAMS];
    clearHistograms(histograms, HISTOGRAMS);

    // Every row is visited, each starting further along, so that no horizontal or vertical edge is missed.
    const Image image = {samples, extentOf(area).x, extentOf(area).y, channels};
    const int first = stride > 0 ? core.x / stride : 0;
    const int perRow = stride > 0 ? (core.z - 1) / stride - first + 1 : 0;
    FOR_EACH_ITEM (i, perRow * extentOf(core).y) {
        const int y = core.y + i / perRow;
        const int2 pixel = (int2)((first + i % perRow) * stride + y % stride, y);
        if (!inBox(core, pixel))
            continue;
        const int2 own = pixel - area.xy;
        const float gradient = l2Norm(strongestSobel(image, own.x, own.y)) / sobelGain;
        const float step = cleanStepAt(original, extentOf(area), channels, own);
        // Exact zeros are padding or saturation, and say nothing about the noise.
        if (!(gradient > 0 && isfinite(gradient)))
            continue;
        addValue(histograms + AllGradients, gradient);
        if (step >= 0)
            addValue(histograms + CleanGradients, min(gradient, step));
        if (HISTOGRAMS > Residuals)
            addValue(histograms + HISTOGRAMS - 1, residualAt(image, own));
    }
    syncGroup();

    for (int i = 0; i < HISTOGRAMS; ++i) {
        FOR_LOCAL (bin, LogBins) {
            if (histograms[i].counts[slotOf(bin)] > 0)
                atomic_add(totals + i * LogBins + bin, histograms[i].counts[slotOf(bin)]);
        }
    }
}

KERNEL_1D void computeGradientStats(global const uint* restrict totals, int totalBins, global GradientStats* levels)
{
    local LogHistogram histograms[HISTOGRAMS];
    if (totalBins != HISTOGRAMS * LogBins) // The warm-up launch has smaller buffers.
        return;
#pragma unroll 16
    FOR_LOCAL (i, HISTOGRAMS * LogBins)
        histograms[(uint)i / LogBins].counts[slotOf((uint)i % LogBins)] = totals[i];
    accumulate(histograms, HISTOGRAMS);
    if (!isGroupLeader())
        return;

    local const LogHistogram* all = histograms + AllGradients;
    local const LogHistogram* clean = histograms + CleanGradients;
    const float noise = quantileOf(all, noiseQuantile) / noiseAtQuantile;
    const float contrast = valueOfRank(clean, totalOf(clean) - (1 - contrastQuantile) * totalOf(all));
    const bool isDrawing = 2 * totalOf(clean) < totalOf(all) && contrast < drawingContrastToNoise * noise;
    *levels = (GradientStats){
        noise,
        isDrawing ? quantileOf(all, contrastQuantile)
                  : fmin(contrast, maxContrastToMedian * quantileAbove(clean, significantGradient * noise, 0.5F)),
        HISTOGRAMS > Residuals && !isDrawing
            ? fmin(noise, quantileOf(histograms + HISTOGRAMS - 1, 0.5F) / residualToGradientNoise)
            : 0};
}
