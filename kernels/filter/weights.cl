// How a kernel gets its Weights, of which there are WEIGHT_COUNT. By value, NVIDIA reads each as an operand and spends
// no register on it. Mesa crashes on an index into such an argument, so other devices get them in constant memory.

#if WEIGHT_COUNT <= MOST_BY_VALUE
#define WEIGHTS_ARGUMENT Weights weights
#define WEIGHTS weights
#else
#define WEIGHTS_ARGUMENT constant Weights* restrict weights
#define WEIGHTS (*weights)
#endif
