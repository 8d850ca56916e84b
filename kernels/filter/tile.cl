// A group's tile of the image, for weights of COLUMNS by TAPS. It reads PITCH by INPUT_ROWS pixels, and produces TILE_Y
// rows.
//
// The kernels that use it add products in the same order as convolve.cl, so the results are bit-identical.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"
#include "kernels/filter/border.cl"

#define INPUT_ROWS (TILE_Y + TAPS - 1)
#define LOADS_ACROSS (PITCH / LANES)

// The offsets of the tile's rows and columns in the samples; with HAS_ZEROS, -1 means zero padding. Resolving the
// border once lets the loads that follow run without branches, all in flight together.
typedef struct {
    int rows[INPUT_ROWS];
    int columns[PITCH];
} TileAddresses;

// `corner` is the output's top left pixel.
static inline void findTileAddresses(local TileAddresses* addresses, int2 corner, int width, int height, int border)
{
    FOR_LOCAL (i, INPUT_ROWS) {
        const int row = borderIndex(corner.y - (TAPS - 1) / 2 + i, height, border);
        addresses->rows[i] = row < 0 ? -1 : row * width;
    }
    FOR_LOCAL (i, PITCH)
        addresses->columns[i] = borderIndex(corner.x - (COLUMNS - 1) / 2 + i, width, border);
    syncGroup();
}

#if LANES == 1
static inline FloatVec loadAt(global const SAMPLE* samples, local const TileAddresses* addresses, int x, int y)
{
    const int row = addresses->rows[y];
    const int column = addresses->columns[x];
    return HAS_ZEROS && (row | column) < 0 ? 0.0f : (samples + column)[row];
}
#else
// Not inlined: it is rarely run, and a copy at each of its many calls would triple the time to compile.
__attribute__((noinline)) static void gather(global const SAMPLE* samples, int row, local const int* columns,
                                             float* lanes)
{
    for (int lane = 0; lane < LANES; ++lane)
        lanes[lane] = (row | columns[lane]) < 0 ? 0.0f : samples[row + columns[lane]];
}

static inline FloatVec loadAt(global const SAMPLE* samples, local const TileAddresses* addresses, int x, int y)
{
    const int row = addresses->rows[y];
    const int first = addresses->columns[x];
    if ((row | first) >= 0 && addresses->columns[x + LANES - 1] == first + LANES - 1)
        return LOAD_VEC(samples + (row + first));
    float lanes[LANES];
    gather(samples, row, addresses->columns + x, lanes);
    return LOAD_VEC(lanes);
}
#endif

// Adds one input row of a strip to those of its ROWS sums that it contributes to. The loop runs over the shorter of
// TAPS and ROWS, since LLVM takes minutes to prune thousands of unrolled tests.
#define ADD_TO_SUMS(pixels, row, taps, sums)                                                                           \
    _Pragma("unroll") for (int i = 0; i < (TAPS < ROWS ? TAPS : ROWS); ++i)                                            \
    {                                                                                                                  \
        const int sum = TAPS < ROWS ? row - (TAPS - 1) + i : i;                                                        \
        if (sum >= 0 && sum < ROWS && row >= sum && row - sum < TAPS)                                                  \
            sums[sum] += (taps)[row - sum] * pixels;                                                                   \
    }

// The RUN adjacent output pixels of one work-item.
#if RUN == 1
typedef float Run;
#define LOAD_RUN(address) (*(address))
#define STORE_RUN(run, address) (*(address) = (run))
#else
typedef JOIN(float, RUN) Run;
#define LOAD_RUN(address) JOIN(vload, RUN)(0, address)
#define STORE_RUN(run, address) JOIN(vstore, RUN)(run, 0, address)
#endif

// Stores `count` runs, one per row, clipped to `remaining`. A GPU stores a vector in one instruction only if it is
// aligned.
__attribute__((always_inline)) static inline void storeRuns(const Run* runs, int count, global float* target, int width,
                                                            int2 remaining)
{
    if (remaining.x >= RUN && remaining.y >= count && ((size_t)target % sizeof(Run) | width % RUN) == 0) {
#pragma unroll
        for (int row = 0; row < count; ++row)
            *(global Run*)(target + row * width) = runs[row];
        return;
    }
#pragma unroll
    for (int row = 0; row < count; ++row) {
        if (row < remaining.y && remaining.x >= RUN) {
            STORE_RUN(runs[row], target + row * width);
        } else if (row < remaining.y) {
            float lanes[RUN];
            STORE_RUN(runs[row], lanes);
            UNROLL_ON_GPU
            for (int lane = 0; lane < RUN - 1; ++lane) {
                if (lane < remaining.x)
                    target[row * width + lane] = lanes[lane];
            }
        }
    }
}
