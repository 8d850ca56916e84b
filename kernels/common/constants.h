#pragma once

// A file of rules holds the constants of a method. It is both OpenCL C and C++, so the kernels, the code that records
// them and the CPU reference cannot drift apart. Whole numbers are enumerators, since only those can size an array in
// C.

// For a kernel, each line that starts with RULE is made into a macro as its file is read. A constant at program scope
// may count as an argument, and a device need allow only eight of those.
#define CONSTANT constexpr float
