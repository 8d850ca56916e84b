// A group's tile of the picture, for weights of COLUMNS by TAPS. It reads PITCH by TALL pixels, and makes TILE_Y rows.
//
// The kernels that use it add their products in the same order as convolve.cl, and so give the same bits.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"
#include "kernels/filter/border.cl"

#define INPUT_ROWS (TILE_Y + TAPS - 1)
#define LOADS_ACROSS (PITCH / LANES)

// Where the tile's rows start among the samples, and which columns it has; -1 stands for zeros, if it HAS_ZEROS. With
// the border worked out once, the loads that follow take no branch and can all be under way together.
typedef struct {
    int rows[INPUT_ROWS];
    int columns[PITCH];
} Places;

// `corner` is that of the output.
static inline void findTileAddresses(local Places* places, int2 corner, int width, int height, int border)
{
    FOR_LOCAL (i, INPUT_ROWS) {
        const int row = borderIndex(corner.y - (TAPS - 1) / 2 + i, height, border);
        places->rows[i] = row < 0 ? -1 : row * width;
    }
    FOR_LOCAL (i, PITCH)
        places->columns[i] = borderIndex(corner.x - (COLUMNS - 1) / 2 + i, width, border);
    syncGroup();
}

#if LANES == 1
static inline FloatVec loadAt(global const SAMPLE* samples, local const Places* places, int x, int y)
{
    const int row = places->rows[y];
    const int column = places->columns[x];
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

static inline FloatVec loadAt(global const SAMPLE* samples, local const Places* places, int x, int y)
{
    const int row = places->rows[y];
    const int first = places->columns[x];
    if ((row | first) >= 0 && places->columns[x + LANES - 1] == first + LANES - 1)
        return LOAD_VEC(samples + (row + first));
    float lanes[LANES];
    gather(samples, row, places->columns + x, lanes);
    return LOAD_VEC(lanes);
}
#endif

// Adds the pixels from one row of a strip's input to those of its ROWS sums that they count for. The loop is the
// shorter of two, since LLVM takes minutes to prune thousands of unrolled tests.
#define ADD_TO_SUMS(pixels, row, taps, sums)                                                                           \
    _Pragma("unroll") for (int i = 0; i < (TAPS < ROWS ? TAPS : ROWS); ++i)                                            \
    {                                                                                                                  \
        const int sum = TAPS < ROWS ? row - (TAPS - 1) + i : i;                                                        \
        if (sum >= 0 && sum < ROWS && row >= sum && row - sum < TAPS)                                                  \
            sums[sum] += (taps)[row - sum] * pixels;                                                                   \
    }

// The RUN pixels of output that a work-item makes side by side.
#if RUN == 1
typedef float Run;
#define LOAD_RUN(address) (*(address))
#define STORE_RUN(run, address) (*(address) = (run))
#else
typedef JOIN(float, RUN) Run;
#define LOAD_RUN(address) JOIN(vload, RUN)(0, address)
#define STORE_RUN(run, address) JOIN(vstore, RUN)(run, 0, address)
#endif

// Stores `count` runs, one below the other, as far as there is `room`. A GPU stores a vector at once only if it is
// aligned.
__attribute__((always_inline)) static inline void storeRuns(const Run* runs, int count, global float* target, int width,
                                                            int2 room)
{
    if (room.x >= RUN && room.y >= count && ((size_t)target % sizeof(Run) | width % RUN) == 0) {
#pragma unroll
        for (int row = 0; row < count; ++row)
            *(global Run*)(target + row * width) = runs[row];
        return;
    }
#pragma unroll
    for (int row = 0; row < count; ++row) {
        if (row < room.y && room.x >= RUN) {
            STORE_RUN(runs[row], target + row * width);
        } else if (row < room.y) {
            float lanes[RUN];
            STORE_RUN(runs[row], lanes);
            UNROLL_ON_GPU
            for (int lane = 0; lane < RUN - 1; ++lane) {
                if (lane < room.x)
                    target[row * width + lane] = lanes[lane];
            }
        }
    }
}
