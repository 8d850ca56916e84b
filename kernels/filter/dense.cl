// Convolves each plane with weights whose size, COLUMNS by TAPS, is compiled in. They come as for convolve.cl.
//
// A group copies a tile and its halo to local memory, as floats. A work-item then makes strips of ROWS rows, RUN
// pixels wide. For each column of weights it reads the strip's input once and keeps all its sums in registers, so
// nearly every instruction is a multiply-add.

#define PITCH ((TILE_X + COLUMNS - 1 + RUN - 1) / RUN * RUN)

#include "kernels/filter/tile.cl"

// Where it can, a work-item keeps to one column, whose addresses are then simple. The halo's columns are shared out
// after.
enum {
    ColumnRounds = LANES == 1 && GROUP % TILE_X == 0 ? (INPUT_ROWS * TILE_X + GROUP - 1) / GROUP : 0,
    RestStart = ColumnRounds > 0 ? TILE_X : 0,
    RestAcross = (PITCH - RestStart) / LANES,
    Rounds = ColumnRounds + (INPUT_ROWS * RestAcross + GROUP - 1) / GROUP,
};

// What this work-item loads in a round. False if nothing is left for it.
static inline bool loadPositionInRound(uint round, uint2* place)
{
    const uint item = GROUP == 1 ? 0 : get_local_id(0);
    if (round < ColumnRounds) {
        *place = (uint2)(item % TILE_X, round * (GROUP / TILE_X) + item / TILE_X);
        return round + 1 < ColumnRounds || place->y < INPUT_ROWS;
    }
    const uint i = (round - ColumnRounds) * GROUP + item;
    const uint across = max((int)RestAcross, 1);
    *place = (uint2)(RestStart + i % across * LANES, i / across);
    return round + 1 < Rounds || (round < Rounds && place->y < INPUT_ROWS);
}

// A batch of loads is under way before the first is waited for.
static inline void copyTile(global const SAMPLE* samples, local const Places* places, local float* tile)
{
    UNROLL_ON_GPU
    for (uint first = 0; first < Rounds; first += BATCH) {
        FloatVec batch[BATCH];
        uint2 place;
#pragma unroll
        for (uint i = 0; i < BATCH; ++i) {
            if (loadPositionInRound(first + i, &place))
                batch[i] = loadAt(samples, places, place.x, place.y);
        }
#pragma unroll
        for (uint i = 0; i < BATCH; ++i) {
            if (loadPositionInRound(first + i, &place))
                STORE_VEC(batch[i], tile + place.y * PITCH + place.x);
        }
    }
    syncGroup();
}

KERNEL_1D void convolveDense(global const SAMPLE* restrict input, global float* restrict output, int width, int height,
                             constant float* restrict weights, int border)
{
    local Places places;
    local float tile[INPUT_ROWS * PITCH] __attribute__((aligned(sizeof(Run))));
    const int2 corner = (int2)(get_group_id(0) * TILE_X, get_global_id(1) * TILE_Y);
    if (corner.y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    findTileAddresses(&places, corner, width, height, border);
    copyTile(input + planeStart, &places, tile);

    FOR_LOCAL (strip, TILE_X / RUN * (TILE_Y / ROWS)) {
        const int2 start = (int2)((uint)strip % (TILE_X / RUN) * RUN, (uint)strip / (TILE_X / RUN) * ROWS);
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
