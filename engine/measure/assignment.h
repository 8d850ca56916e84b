#pragma once

#include <optional>
#include <span>
#include <vector>

namespace ocellus {

/// A column that a row could take, and what that is worth.
struct AssignmentEdge {
    int column = 0;
    double gain = 0;
};

/// The column of each row, or none, such that no column is taken twice and the sum of the gains is the largest there
/// is. Time and memory go with the bids, not with rows times columns.
std::vector<std::optional<int>> solveAssignment(std::span<const std::vector<AssignmentEdge>> rows, int columns);

} // namespace ocellus
