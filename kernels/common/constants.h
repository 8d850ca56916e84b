#pragma once

// A *_constants.h file holds an algorithm's constants. It is valid as both OpenCL C and C++, so the kernels, the host
// code and the CPU reference share the same values. Integers are enumerators, since only those can size an array in C.

// When a kernel is loaded, each line that starts with CONSTANT becomes a macro. A program-scope constant may count as a
// constant argument, and a device need only support eight of those.
#define CONSTANT constexpr float
