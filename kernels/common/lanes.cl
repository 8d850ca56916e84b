// LANES numbers that a work-item handles as one: few on a GPU, and a whole vector on a CPU. Comparing Lanes gives
// Wholes, by which ?: chooses for each lane.

#include "kernels/common/join.cl"

#if LANES == 1
typedef float Lanes;
typedef int Wholes;
#define TO_LANES(wholes) ((float)(wholes))
#define LOAD_AS_THEY_ARE(address) (*(address))
#define STORE_LANES(lanes, address) (*(address) = (lanes))
#define IN_ANY_LANE(truths) ((truths) != 0)
#else
typedef JOIN(float, LANES) Lanes;
typedef JOIN(int, LANES) Wholes;
#define TO_LANES JOIN(convert_float, LANES)
#define LOAD_AS_THEY_ARE(address) JOIN(vload, LANES)(0, address)
#define STORE_LANES(lanes, address) JOIN(vstore, LANES)(lanes, 0, address)
#define IN_ANY_LANE any
#endif

#define LOAD_LANES(address) TO_LANES(LOAD_AS_THEY_ARE(address))
#define RUNS_IN(count) (((count) + LANES - 1) / LANES)
#define LANE(lanes, lane) (((const float*)&(lanes))[lane])
#define WHOLE_LANE(wholes, lane) (((const int*)&(wholes))[lane])

// 0, 1, 2 and so on.
static inline Lanes laneNumbers(void)
{
    float numbers[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        numbers[lane] = lane;
    return LOAD_LANES(numbers);
}
