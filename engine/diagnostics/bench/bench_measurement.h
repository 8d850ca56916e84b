#pragma once

#include "engine/diagnostics/bench/bench_case.h"

namespace ocellus::batch {
struct Renderer;
}

namespace ocellus::runtime {
class Executor;
}

namespace ocellus::bench {

class BenchValidator;

/// The device time of one kernel.
struct KernelTime {
    std::string_view name;
    double milliseconds = 0; ///< Summed over its launches in one run
};

/// The timings of one BenchCase on one device.
struct BenchMeasurement {
    Shape shape;
    int frames = 1;
    std::string mismatch; ///< Why the result was wrong. If set, the case was not timed.
    Timing timing;
    std::size_t found = 0;           ///< Detections or edge pixels, in one frame
    std::size_t bytes = 0;           ///< Of one frame's input and output
    std::vector<KernelTime> kernels; ///< From an extra run, since profiling events slow the launches

    std::optional<Timing> floor; ///< For a stack, only uploading it; for a whole run, only decoding and encoding

    double kernelMilliseconds() const;
};

/// Times a case on the executor after a warm-up, with its input already on the device, from the first enqueue until the
/// result is complete: sorted detections on the host, or a filtered image on the device. A stack is timed from opening
/// it on the host until the volume is complete, and a whole run until its files are written. Only a run that annotates
/// needs a renderer.
///
/// Returns nullopt if stopped.
std::optional<BenchMeasurement> measureCase(runtime::Executor& executor, const BenchCase& benchCase, const Image& image,
                                            const BenchValidator& validator, const std::stop_token& stop,
                                            const batch::Renderer* renderer = nullptr);

} // namespace ocellus::bench
