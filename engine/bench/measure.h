#pragma once

#include "engine/bench/cases.h"

#include <stop_token>

namespace ocellus {

class Executor;

struct KernelTime {
    std::string_view name;
    double milliseconds = 0; ///< Of all its launches in one run
};

struct Measurement {
    Shape shape;
    int runs = 0;
    double median = 0, least = 0, p95 = 0; ///< In milliseconds
    std::size_t found = 0;                 ///< Findings, or edge pixels
    std::vector<KernelTime> kernels;       ///< From one further run, since events slow the launches
};

/// Times a case through the executor, warm and with its input on the device, from the first enqueue until the result is
/// complete. Findings are then sorted and on the host, and a filtered picture is on the device. A stack is timed from
/// opening it on the host until the volume is complete. None if it was stopped.
std::optional<Measurement> measure(Executor& executor, const BenchCase& benchCase, const std::stop_token& stop);

} // namespace ocellus
