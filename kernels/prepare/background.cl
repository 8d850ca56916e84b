// Estimates the background by a morphological opening with a flat square, in the spirit of Sternberg's rolling ball
// ("Biomedical image processing", 1983).
//
// It works on a grid of cells, so its cost does not grow with the radius. The grid has a replicated margin, which lets
// the square follow a ramp right up to the border. A work-item computes one cell, or in the last kernel one sample.

#include "kernels/common/group.cl"

static inline int2 workItemPosition(void)
{
    return (int2)(get_global_id(0), get_global_id(1));
}

static inline int sampleAt(int2 size, int2 position)
{
    return (get_global_id(2) * size.y + position.y) * size.x + position.x;
}

// Samples that are not finite are left out.
KERNEL_2D void averageCells(global const SAMPLE* restrict input, int2 size, int side, int margin,
                            global float* restrict cells, int2 grid)
{
    if (any(workItemPosition() >= grid))
        return;
    const int2 first = side * clamp(workItemPosition() - margin, (int2)0, grid - 2 * margin - 1);
    const int2 stop = min(first + side, size);
    float2 sum = 0;
    for (int y = first.y; y < stop.y; ++y) {
        float2 rowSum = 0;
        for (int x = first.x; x < stop.x; ++x) {
            const float value = input[sampleAt(size, (int2)(x, y))];
            rowSum += isfinite(value) ? (float2)(value, 1) : (float2)0;
        }
        sum += rowSum;
    }
    cells[sampleAt(grid, workItemPosition())] = sum.x / sum.y;
}

// The max within `halfWidth` steps if `sign` is 1, and the min if it is -1.
KERNEL_2D void minMaxFilter(global const float* restrict cells, global float* restrict spread, int2 grid, int2 step,
                            int halfWidth, float sign)
{
    if (any(workItemPosition() >= grid))
        return;
    float largest = NAN;
    for (int i = -halfWidth; i <= halfWidth; ++i)
        largest = fmax(largest, sign * cells[sampleAt(grid, clamp(workItemPosition() + i * step, (int2)0, grid - 1))]);
    spread[sampleAt(grid, workItemPosition())] = sign * largest;
}

KERNEL_2D void subtractCells(global const SAMPLE* restrict input, int2 size, int side, int margin,
                             global const float* restrict cells, int2 grid, global float* restrict output)
{
    if (any(workItemPosition() >= size))
        return;
    // In half pixels from the first cell's centre, so that the weights are exact wherever the tile starts.
    const int2 halves = 2 * (workItemPosition() + margin * side) + 1 - side;
    const float2 fraction = convert_float2(halves % (2 * side)) / (2 * side);
    global const float* corner = cells + sampleAt(grid, halves / (2 * side));
    const float background =
        mix(mix(corner[0], corner[1], fraction.x), mix(corner[grid.x], corner[grid.x + 1], fraction.x), fraction.y);
    output[sampleAt(size, workItemPosition())] = input[sampleAt(size, workItemPosition())] - background;
}
