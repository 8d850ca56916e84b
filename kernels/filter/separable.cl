// Convolves each plane with a column of TAPS weights and then with a row of COLUMNS, in one pass through memory.
//
// A group sums down PITCH columns straight from the image, in strips as dense.cl does, and leaves the sums in local
// memory. Each work-item then sums along STACK runs of RUN pixels, and stores each as one vector.

#include "kernels/filter/tile.cl"

// A multiple of the memory sector size, so that no two groups write to the same sector.
#define TILE_X ((PITCH - COLUMNS + 1) / 16 * 16)

typedef struct {
    float down[TAPS], across[COLUMNS];
} Weights;

#define WEIGHT_COUNT (TAPS + COLUMNS)
#include "kernels/filter/weights.cl"

KERNEL_1D void convolveSeparable(global const SAMPLE* restrict input, global float* restrict output, int width,
                                 int height, WEIGHTS_ARGUMENT, int border)
{
    local TileAddresses addresses;
    local float tile[TILE_Y * PITCH] __attribute__((aligned(sizeof(Run))));
    const int2 corner = (int2)(get_group_id(0) * TILE_X, get_global_id(1) * TILE_Y);
    if (corner.y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    findTileAddresses(&addresses, corner, width, height, border);
    FOR_LOCAL (strip, LOADS_ACROSS * (TILE_Y / ROWS)) {
        const int2 start = (int2)(strip % LOADS_ACROSS * LANES, strip / LOADS_ACROSS * ROWS);
        FloatVec sums[ROWS] = {0};
#pragma unroll
        for (int row = 0; row < ROWS + TAPS - 1; ++row) {
            const FloatVec pixels = loadAt(input + planeStart, &addresses, start.x, start.y + row);
            ADD_TO_SUMS(pixels, row, WEIGHTS.down, sums);
        }
#pragma unroll
        for (int row = 0; row < ROWS; ++row)
            STORE_VEC(sums[row], tile + (start.y + row) * PITCH + start.x);
    }
    syncGroup();

    FOR_LOCAL (i, TILE_X / RUN * (TILE_Y / STACK)) {
        const int2 start = (int2)((uint)i % (TILE_X / RUN) * RUN, (uint)i / (TILE_X / RUN) * STACK);
        const int2 position = corner + start;
        if (position.x >= width || position.y >= height)
            continue;
        Run sums[STACK] = {0};
#pragma unroll
        for (int column = 0; column < COLUMNS; ++column) {
#pragma unroll
            for (int row = 0; row < STACK; ++row)
                sums[row] += WEIGHTS.across[column] * LOAD_RUN(tile + (start.y + row) * PITCH + start.x + column);
        }
        storeRuns(sums, STACK, output + (planeStart + position.y * width + position.x), width,
                  (int2)(width, height) - position);
    }
}
