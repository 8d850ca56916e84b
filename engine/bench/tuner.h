#pragma once

#include "engine/bench/cases.h"
#include "engine/cl/tuning.h"

namespace ocellus {

/// Shapes to try for one section of a table, and the case that judges them.
struct ShapeSearch {
    std::string section;
    BenchCase judge;
    std::vector<Shapes> candidates;
};

/// From resources/tuning/search.json.
std::vector<ShapeSearch> shapeSearchesFor(DeviceType type);

struct Trial {
    std::string section;
    Shapes shapes;           ///< Empty for those that are shipped
    double milliseconds = 0; ///< Unless it is rejected
    std::string rejection;   ///< A wrong answer, or a shape that the device cannot run
    bool leads = false;      ///< Among those so far
};

/// Tries each candidate on the device, and stores those that are clearly faster than the shipped shapes in place of any
/// earlier winners. Executors that start afterwards use them. If it is stopped, it stores nothing and gives none.
std::optional<ShapeTable> tune(const DeviceInfo& device, std::span<const ShapeSearch> searches,
                               const std::function<void(const Trial&)>& onTrial, const std::stop_token& stop);

/// As in "GROUP=128 ROWS=8".
std::string describe(const Shapes& shapes);

} // namespace ocellus
