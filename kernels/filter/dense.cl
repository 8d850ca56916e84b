// Convolves each plane with weights whose size, COLUMNS by TAPS, is compiled in. They are ordered as for convolve.cl.
//
// A group copies a tile and its halo to local memory, as floats. A work-item then computes strips of ROWS rows by RUN
// pixels. For each column of weights it reads the strip's input once and keeps all its sums in registers, so nearly
// every instruction is a multiply-add.

#define PITCH ((TILE_X + COLUMNS - 1 + RUN - 1) / RUN * RUN)

#include "kernels/filter/tile.cl"

// Where possible a work-item loads a single column, which simplifies its addressing. The halo's columns are loaded
// afterwards.
enum {
    ColumnRounds = LANES == 1 && GROUP % TILE_X == 0 ? (INPUT_ROWS * TILE_X + GROUP - 1) / GROUP : 0,
    RestStart = ColumnRounds > 0 ? TILE_X : 0,
    RestAcross = (PITCH - RestStart) / LANES,
    Rounds = ColumnRounds + (INPUT_ROWS * RestAcross + GROUP - 1) / GROUP,
};

// What this work-item loads in a round. False if nothing is left for it.
static inline bool loadPositionInRound(uint round, uint2* position)
{
    const uint item = GROUP == 1 ? 0 : get_local_id(0);
    if (round < ColumnRounds) {
        *position = (uint2)(item % TILE_X, round * (GROUP / TILE_X) + item / TILE_X);
        return round + 1 < ColumnRounds || position->y < INPUT_ROWS;
    }
    const uint i = (round - ColumnRounds) * GROUP + item;
    const uint across = max((int)RestAcross, 1);
    *position = (uint2)(RestStart + i % across * LANES, i / across);
    return round + 1 < Rounds || (round < Rounds && position->y < INPUT_ROWS);
}

// Issues BATCH loads before waiting for the first.
static inline void copyTile(global const SAMPLE* samples, local const TileAddresses* addresses, local float* tile)
{
    UNROLL_ON_GPU
    for (uint first = 0; first < Rounds; first += BATCH) {
        FloatVec batch[BATCH];
        uint2 position;
#pragma unroll
        for (uint i = 0; i < BATCH; ++i) {
            if (loadPositionInRound(first + i, &position))
                batch[i] = loadAt(samples, addresses, position.x, position.y);
        }
#pragma unroll
        for (uint i = 0; i < BATCH; ++i) {
            if (loadPositionInRound(first + i, &position))
                STORE_VEC(batch[i], tile + position.y * PITCH + position.x);
        }
    }
    syncGroup();
}

KERNEL_1D void convolveDense(global const SAMPLE* restrict input, global float* restrict output, int width, int height,
                             constant float* restrict weights, int border)
{
    local TileAddresses addresses;
    local float tile[INPUT_ROWS * PITCH] __attribute__((aligned(sizeof(Run))));
    const int2 corner = (int2)(get_group_id(0) * TILE_X, get_global_id(1) * TILE_Y);
    if (corner.y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    findTileAddresses(&addresses, corner, width, height, border);
    copyTile(input + planeStart, &addresses, tile);

    FOR_LOCAL (strip, TILE_X / RUN * (TILE_Y / ROWS)) {
        const int2 start = (int2)((uint)strip % (TILE_X / RUN) * RUN, (uint)strip / (TILE_X / RUN) * ROWS);
        const int2 position = corner + start;
        if (position.x >= width || position.y >= height)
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
        storeRuns(sums, ROWS, output + (planeStart + position.y * width + position.x), width,
                  (int2)(width, height) - position);
    }
}
