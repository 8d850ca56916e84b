#pragma once

#include "engine/bench/bench_measurement.h"
#include "engine/run/executor.h"

namespace ocellus {

/// As measured, by the time in their kernels.
struct PeakThroughput {
    double bytesPerSecond = 0; ///< Read and written
    double flopsPerSecond = 0; ///< Two for a multiply-add
};

struct BenchResult {
    enum class Bound { Bandwidth, Arithmetic };

    std::string name;
    BenchMeasurement measured;
    /// Milliseconds to read the input and write the output, or to do the arithmetic if that takes longer.
    double rooflineMs = 0;
    Bound bound = Bound::Bandwidth;
    std::string_view baseline;
    std::optional<Timing> openCvOnCpu, openCvOnOpenCl;

    double fractionOfPeak() const { return rooflineMs / measured.timing.median; }
    double framesPerSecond() const { return 1000 * measured.frames / measured.timing.median; }
};

/// Measures cases on one device, beside its limits and beside OpenCV. Its calls wait, and give none once it is stopped.
class Benchmark {
public:
    enum class Baselines { Timed, Skipped };

    Benchmark(const DeviceInfo& device, Baselines baselines, std::stop_token stop)
        : executor_(device), baselines_(baselines), stop_(std::move(stop))
    {
    }

    const std::optional<PeakThroughput>& peakThroughput();
    std::optional<BenchResult> run(const BenchCase& benchCase);

private:
    Executor executor_;
    Baselines baselines_;
    std::stop_token stop_;
    std::optional<PeakThroughput> peakThroughput_;
};

} // namespace ocellus
