// Vectors of LANES values that a work-item processes at once: few on a GPU, and a full SIMD register on a CPU.
// Comparing two FloatVec gives an IntVec, with which ?: selects per lane.

#include "kernels/common/join.cl"

#if LANES == 1
typedef float FloatVec;
typedef int IntVec;
#define TO_FLOAT_VEC(ints) ((float)(ints))
#define TO_INT_VEC(floats) ((int)(floats))
#define LOAD_RAW_VEC(address) (*(address))
#define STORE_VEC(lanes, address) (*(address) = (lanes))
#define ANY_LANE(truths) ((truths) != 0)
#define AS_INT_VEC as_int
#define AS_FLOAT_VEC as_float
#else
typedef JOIN(float, LANES) FloatVec;
typedef JOIN(int, LANES) IntVec;
#define TO_FLOAT_VEC JOIN(convert_float, LANES)
#define TO_INT_VEC JOIN(convert_int, LANES)
#define LOAD_RAW_VEC(address) JOIN(vload, LANES)(0, address)
#define STORE_VEC(lanes, address) JOIN(vstore, LANES)(lanes, 0, address)
#define ANY_LANE any
#define AS_INT_VEC JOIN(as_int, LANES)
#define AS_FLOAT_VEC JOIN(as_float, LANES)
#endif

#define LOAD_VEC(address) TO_FLOAT_VEC(LOAD_RAW_VEC(address))
#define VEC_COUNT(count) (((count) + LANES - 1) / LANES)
#define LANE(lanes, lane) (((const float*)&(lanes))[lane])
#define INT_LANE(ints, lane) (((const int*)&(ints))[lane])

// 0, 1, 2 and so on.
static inline FloatVec laneIndices(void)
{
    float numbers[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        numbers[lane] = lane;
    return LOAD_VEC(numbers);
}
