// How a kernel receives its WEIGHT_COUNT weights. Passed by value, NVIDIA reads each as an operand and needs no
// register for it. Mesa crashes when indexing such an argument, so other devices get them in constant memory.

#if WEIGHT_COUNT <= MAX_BY_VALUE
#define WEIGHTS_ARGUMENT Weights weights
#define WEIGHTS weights
#else
#define WEIGHTS_ARGUMENT constant Weights* restrict weights
#define WEIGHTS (*weights)
#endif
