#pragma once

#include <optional>
#include <span>
#include <vector>

namespace ocellus::analysis {

/// A column that a row may be assigned to, and the gain of doing so.
struct AssignmentEdge {
    int column = 0;
    double gain = 0;
};

/// Solves a sparse linear assignment problem: gives each row at most one column, and each column at most one row,
/// maximising the total gain. Time and memory scale with the edges, not with rows × columns.
std::vector<std::optional<int>> solveAssignment(std::span<const std::vector<AssignmentEdge>> rows, int columns);

} // namespace ocellus::analysis
