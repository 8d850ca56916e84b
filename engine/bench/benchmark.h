#pragma once

#include "engine/bench/measure.h"
#include "engine/run/executor.h"

namespace ocellus {

/// As measured, by the time in their kernels.
struct DeviceLimits {
    double bytesPerSecond = 0; ///< Read and written
    double flopsPerSecond = 0; ///< Two for a multiply-add
};

struct BenchResult {
    enum class Bound { Bandwidth, Arithmetic };

    std::string name;
    Measurement measured;
    /// Milliseconds to read the input and write the output, or to do the arithmetic if that takes longer.
    double floor = 0;
    Bound bound = Bound::Bandwidth;
    std::string_view peer;
    std::optional<Timing> peerOnCpu, peerOnOpenCl;

    double shareOfLimit() const { return floor / measured.timing.median; }
    double framesPerSecond() const { return 1000 * measured.frames / measured.timing.median; }
};

/// Measures cases on one device, beside its limits and beside OpenCV. Its calls wait, and give none once it is stopped.
class Benchmark {
public:
    enum class Peers { Timed, LeftOut };

    Benchmark(const DeviceInfo& device, Peers peers, std::stop_token stop)
        : executor_(device), peers_(peers), stop_(std::move(stop))
    {
    }

    const std::optional<DeviceLimits>& limits();
    std::optional<BenchResult> run(const BenchCase& benchCase);

private:
    Executor executor_;
    Peers peers_;
    std::stop_token stop_;
    std::optional<DeviceLimits> limits_;
};

} // namespace ocellus
