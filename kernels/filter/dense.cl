// Convolves each plane with weights whose size, COLUMNS by TAPS, is compiled in. They come as for convolve.cl.
//
// A group copies a tile and its halo to local memory, as floats. A work-item then makes strips of ROWS rows, RUN
// pixels wide. For each column of weights it reads the strip's input once and keeps all its sums in registers, so
// nearly every instruction is a multiply-add.

#define PITCH ((TILE_X + COLUMNS - 1 + RUN - 1) / RUN * RUN)

#include "kernels/filter/tile.cl"

#define LOADS (TALL * LOADS_ACROSS)
#define ROUNDS ((LOADS + GROUP - 1) / GROUP)

// A batch of loads is under way before the first is waited for.
static inline void copyTile(global const SAMPLE* samples, local const Places* places, local float* tile)
{
    UNROLL_ON_GPU
    for (uint first = 0; first < ROUNDS; first += BATCH) {
        Lanes batch[BATCH];
#pragma unroll
        for (uint round = first; round < first + BATCH; ++round) {
            const uint i = round * GROUP + get_local_id(0);
            if ((round + 1) * GROUP <= LOADS || (round < ROUNDS && i < LOADS))
                batch[round - first] = loadAt(samples, places, i % LOADS_ACROSS * LANES, i / LOADS_ACROSS);
        }
#pragma unroll
        for (uint round = first; round < first + BATCH; ++round) {
            const uint i = round * GROUP + get_local_id(0);
            if ((round + 1) * GROUP <= LOADS || (round < ROUNDS && i < LOADS))
                STORE_LANES(batch[round - first], tile + i * LANES);
        }
    }
    syncGroup();
}

GROUP_KERNEL void convolveDense(global const SAMPLE* restrict input, global float* restrict output, int width,
                                int height, constant float* restrict weights, int border)
{
    local Places places;
    local float tile[TALL * PITCH] __attribute__((aligned(sizeof(Run))));
    const int2 corner = {get_group_id(0) * TILE_X, get_global_id(1) * TILE_Y};
    if (corner.y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    findPlaces(&places, corner, width, height, border);
    copyTile(input + planeStart, &places, tile);

    FOR_SHARE (strip, TILE_X / RUN * (TILE_Y / ROWS)) {
        const int2 start = {(uint)strip % (TILE_X / RUN) * RUN, (uint)strip / (TILE_X / RUN) * ROWS};
        const int2 place = corner + start;
        if (place.x >= width || place.y >= height)
            continue;
        Run sums[ROWS] = {0};
#pragma unroll UNROLL
        for (int column = 0; column < COLUMNS; ++column) {
#pragma unroll
            for (int row = 0; row < ROWS + TAPS - 1; ++row) {
                const Run pixels = LOAD_RUN(tile + (start.y + row) * PITCH + start.x + column);
                ADD_TO_SUMS(pixels, row, weights + column * TAPS, sums);
            }
        }
        storeRuns(sums, ROWS, output + (planeStart + place.y * width + place.x), width, (int2)(width, height) - place);
    }
}
