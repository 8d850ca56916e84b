#pragma once

// A file of rules holds the constants of a method. It is both OpenCL C and C++, so the kernels, the code that records
// them and the CPU reference cannot drift apart. Whole numbers are enumerators, since only those can size an array in
// C.

#ifdef __OPENCL_VERSION__
#define RULE constant float
#else
#define RULE constexpr float
#endif
