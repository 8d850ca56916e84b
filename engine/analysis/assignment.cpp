#include "engine/analysis/assignment.h"

#include <cmath>
#include <queue>
#include <utility>

// Shortest augmenting paths, after Jonker and Volgenant, Computing 38 (1987). Each row also has a private dummy column
// with zero gain, which means "unassigned".

namespace ocellus::analysis {
namespace {

constexpr int none = -1;

class LapSolver {
public:
    LapSolver(std::span<const std::vector<AssignmentEdge>> rows, int columns)
        : rows_(rows), realColumns_(columns), columns_(columns + rows.size()), assigned_(rows.size(), {none})
    {
    }

    /// Assigns the row a column, reassigning earlier rows along the cheapest augmenting path.
    void addRow(int row)
    {
        queue_ = {};
        relaxRow(row, 0);
        const int freeColumn = findFreeColumn();
        const double length = columns_[freeColumn].distance;
        for (int column = freeColumn; column != none;) {
            Column& taken = columns_[column];
            taken.owner = taken.predecessor;
            column = std::exchange(assigned_[taken.predecessor], {column, taken.gain}).column;
        }
        for (const int index : std::exchange(reached_, {})) {
            Column& column = columns_[index];
            column = {column.potential + (column.isSettled ? length - column.distance : 0), column.owner};
        }
    }

    std::optional<int> columnOf(int row) const
    {
        return assigned_[row].column < realColumns_ ? std::optional(assigned_[row].column) : std::nullopt;
    }

private:
    struct Column {
        double potential = 0;
        int owner = none;

        // State of the current search
        double distance = INFINITY;
        int predecessor = none;
        double gain = 0;
        bool isSettled = false;
    };
    using QueueEntry = std::pair<double, int>;

    void relaxRow(int row, double start)
    {
        const auto relax = [&](const AssignmentEdge& edge) {
            Column& column = columns_[edge.column];
            const double distance = start + column.potential - edge.gain;
            if (column.isSettled || distance >= column.distance)
                return;
            if (column.predecessor == none)
                reached_.push_back(edge.column);
            column = {column.potential, column.owner, distance, row, edge.gain};
            queue_.emplace(distance, edge.column);
        };
        for (const AssignmentEdge& edge : rows_[row])
            relax(edge);
        relax({realColumns_ + row, 0});
    }

    /// The new row's dummy column is free, so the search always succeeds.
    int findFreeColumn()
    {
        while (true) {
            const int index = queue_.top().second;
            queue_.pop();
            Column& column = columns_[index];
            if (std::exchange(column.isSettled, true))
                continue;
            if (column.owner == none)
                return index;
            relaxRow(column.owner, column.distance + assigned_[column.owner].gain - column.potential);
        }
    }

    std::span<const std::vector<AssignmentEdge>> rows_;
    int realColumns_;
    std::vector<Column> columns_;
    std::vector<AssignmentEdge> assigned_; ///< By row
    std::vector<int> reached_;
    std::priority_queue<QueueEntry, std::vector<QueueEntry>, std::greater<>> queue_;
};

} // namespace

std::vector<std::optional<int>> solveAssignment(std::span<const std::vector<AssignmentEdge>> rows, int columns)
{
    LapSolver solver(rows, columns);
    for (int row = 0; row < std::ssize(rows); ++row)
        solver.addRow(row);
    std::vector<std::optional<int>> chosen(rows.size());
    for (int row = 0; row < std::ssize(rows); ++row)
        chosen[row] = solver.columnOf(row);
    return chosen;
}

} // namespace ocellus::analysis
