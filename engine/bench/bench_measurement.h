#pragma once

#include "engine/bench/bench_case.h"

namespace ocellus {

class BenchValidator;
class Executor;

struct KernelTime {
    std::string_view name;
    double milliseconds = 0; ///< Of all its launches in one run
};

struct BenchMeasurement {
    Shape shape;
    int frames = 1;
    std::string mismatch; ///< Why its answer was wrong, in which case it was not timed
    Timing timing;
    std::size_t found = 0;           ///< Findings or edge pixels, in one frame
    std::size_t bytes = 0;           ///< Of one frame's input and output
    std::vector<KernelTime> kernels; ///< From one further run, since events slow the launches

    double kernelMilliseconds() const;
};

/// Times a case through the executor, warm and with its input on the device, from the first enqueue until the result is
/// complete. Findings are then sorted and on the host, and a filtered picture is on the device. A stack is timed from
/// opening it on the host until the volume is complete, and a video until its findings are in their file.
///
/// None if it was stopped.
std::optional<BenchMeasurement> measureCase(Executor& executor, const BenchCase& benchCase, const Image& image,
                                            const BenchValidator& validator, const std::stop_token& stop);

} // namespace ocellus
