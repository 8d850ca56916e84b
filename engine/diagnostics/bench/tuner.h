#pragma once

#include "engine/diagnostics/bench/bench_case.h"
#include "engine/opencl/tuning.h"

namespace ocellus::bench {

/// Candidate parameters for one section of a tuning table, and the benchmark that ranks them.
struct TuningSearch {
    std::string section;
    BenchCase benchCase;
    std::vector<opencl::TuningParameters> candidates;
};

/// Those in resources/tuning/search.json that suit the device's tuning table.
std::vector<TuningSearch> tuningSearchesFor(const opencl::DeviceInfo& device);

/// The result of timing one candidate.
struct TuningTrial {
    std::string section;
    opencl::TuningParameters parameters; ///< Empty for the shipped defaults
    double milliseconds = 0;             ///< Valid unless rejected
    std::string rejection;               ///< Why it was rejected: a wrong result, or the device cannot run it
    bool isBestSoFar = false;
};

/// Times each candidate on the device, and saves those that are clearly faster than the shipped defaults, replacing any
/// earlier results. Executors created afterwards use them. If stopped, saves nothing and returns nullopt.
std::optional<opencl::TuningTable> tune(const opencl::DeviceInfo& device, std::span<const TuningSearch> searches,
                                        const std::function<void(const TuningTrial&)>& onTrial,
                                        const std::stop_token& stop);

/// As in "GROUP=128 ROWS=8".
std::string describe(const opencl::TuningParameters& parameters);

} // namespace ocellus::bench
