#pragma once

#include <ocellus/array.h>
#include <pybind11/pybind11.h>

// Arrays cross by Python's buffer protocol, so one build works with every version of NumPy.

namespace ocellus::python {

/// Shares the buffer's memory. The array may be released on any thread.
api::Array arrayFrom(const pybind11::buffer& buffer);

/// Describes an array in C order.
pybind11::buffer_info bufferInfoOf(const api::Array& array);

/// Call it before the interpreter ends. Buffers that are released later are leaked.
void stopReleasingBuffers();

} // namespace ocellus::python
