#pragma once

#include "engine/bench/bench_case.h"
#include "engine/cl/tuning.h"

namespace ocellus {

/// Shapes to try for one section of a table, and the case that judges them.
struct TuningSearch {
    std::string section;
    BenchCase benchCase;
    std::vector<TuningParameters> candidates;
};

/// From resources/tuning/search.json.
std::vector<TuningSearch> tuningSearchesFor(DeviceType type);

struct TuningTrial {
    std::string section;
    TuningParameters parameters; ///< Empty for those that are shipped
    double milliseconds = 0;     ///< Unless it is rejected
    std::string rejection;       ///< A wrong answer, or a shape that the device cannot run
    bool isBestSoFar = false;    ///< Among those so far
};

/// Tries each candidate on the device, and stores those that are clearly faster than the shipped shapes in place of any
/// earlier winners. Executors that start afterwards use them. If it is stopped, it stores nothing and gives none.
std::optional<TuningTable> tune(const DeviceInfo& device, std::span<const TuningSearch> searches,
                                const std::function<void(const TuningTrial&)>& onTrial, const std::stop_token& stop);

/// As in "GROUP=128 ROWS=8".
std::string describe(const TuningParameters& parameters);

} // namespace ocellus
