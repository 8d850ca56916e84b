// LANES floats that a work-item handles as one: few on a GPU, and a whole vector on a CPU.

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#if LANES == 1
typedef float Lanes;
#define LOAD_LANES(address) ((float)*(address))
#define STORE_LANES(lanes, address) (*(address) = (lanes))
#else
typedef JOIN(float, LANES) Lanes;
#define LOAD_LANES(address) JOIN(convert_float, LANES)(JOIN(vload, LANES)(0, address))
#define STORE_LANES(lanes, address) JOIN(vstore, LANES)(lanes, 0, address)
#endif
