#pragma once

#include "engine/diagnostics/bench/bench_measurement.h"
#include "engine/runtime/executor.h"

namespace ocellus::bench {

/// A device's peak bandwidth and arithmetic rate, measured from the kernel times of probe kernels.
struct PeakThroughput {
    double bytesPerSecond = 0; ///< Reads plus writes
    double flopsPerSecond = 0; ///< A multiply-add counts as two
};

/// A case's measurement, compared with the device's peak throughput and with OpenCV.
struct BenchResult {
    enum class Bound { Bandwidth, Arithmetic, Transfers };

    std::string name;
    BenchMeasurement measured;
    /// The lower bound at peak throughput: the time for the memory traffic or for the arithmetic, whichever is longer.
    /// For a stack or a whole run it is BenchMeasurement::floor.
    double rooflineMs = 0;
    Bound bound = Bound::Bandwidth;
    std::string_view baseline;
    std::optional<Timing> openCvOnCpu, openCvOnOpenCl;

    double fractionOfPeak() const { return rooflineMs / measured.timing.median; }
    double framesPerSecond() const { return 1000 * measured.frames / measured.timing.median; }
};

/// Runs benchmark cases on one device. Its functions block, and return nullopt once a stop is requested.
class Benchmark {
public:
    enum class Baselines { Timed, Skipped };

    Benchmark(const opencl::DeviceInfo& device, Baselines baselines, std::stop_token stop,
              const batch::Renderer* renderer = nullptr)
        : executor_(device), baselines_(baselines), stop_(std::move(stop)), renderer_(renderer)
    {
    }

    const std::optional<PeakThroughput>& peakThroughput();
    std::optional<BenchResult> run(BenchCase benchCase);

private:
    runtime::Executor executor_;
    Baselines baselines_;
    std::stop_token stop_;
    const batch::Renderer* renderer_;
    std::optional<PeakThroughput> peakThroughput_;
};

} // namespace ocellus::bench
