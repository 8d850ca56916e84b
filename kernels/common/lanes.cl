// LANES numbers that a work-item handles as one: few on a GPU, and a whole vector on a CPU. Comparing Lanes gives
// Wholes, by which ?: chooses for each lane.

#include "kernels/common/join.cl"

#if LANES == 1
typedef float FloatVec;
typedef int IntVec;
#define TO_FLOAT_VEC(wholes) ((float)(wholes))
#define LOAD_RAW_VEC(address) (*(address))
#define STORE_VEC(lanes, address) (*(address) = (lanes))
#define ANY_LANE(truths) ((truths) != 0)
#else
typedef JOIN(float, LANES) FloatVec;
typedef JOIN(int, LANES) IntVec;
#define TO_FLOAT_VEC JOIN(convert_float, LANES)
#define LOAD_RAW_VEC(address) JOIN(vload, LANES)(0, address)
#define STORE_VEC(lanes, address) JOIN(vstore, LANES)(lanes, 0, address)
#define ANY_LANE any
#endif

#define LOAD_VEC(address) TO_FLOAT_VEC(LOAD_RAW_VEC(address))
#define VEC_COUNT(count) (((count) + LANES - 1) / LANES)
#define LANE(lanes, lane) (((const float*)&(lanes))[lane])
#define INT_LANE(wholes, lane) (((const int*)&(wholes))[lane])

// 0, 1, 2 and so on.
static inline FloatVec laneIndices(void)
{
    float numbers[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        numbers[lane] = lane;
    return LOAD_VEC(numbers);
}
