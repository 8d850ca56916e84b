#include "engine/measure/assignment.h"

#include <cmath>
#include <queue>
#include <utility>

// Shortest augmenting paths, after Jonker and Volgenant, Computing 38 (1987). Each row also has a column of its own,
// worth nothing, which stands for going without.

namespace ocellus {
namespace {

constexpr int nobody = -1;

class LapSolver {
public:
    LapSolver(std::span<const std::vector<AssignmentEdge>> rows, int columns)
        : rows_(rows), shared_(columns), columns_(columns + rows.size()), held_(rows.size(), {nobody})
    {
    }

    /// Gives the row a column, moving earlier rows along the chain that loses least.
    void admit(int row)
    {
        queue_ = {};
        offer(row, 0);
        const int vacant = searchForVacant();
        const double length = columns_[vacant].distance;
        for (int column = vacant; column != nobody;) {
            Column& taken = columns_[column];
            taken.owner = taken.bidder;
            column = std::exchange(held_[taken.bidder], {column, taken.gain}).column;
        }
        for (const int index : std::exchange(reached_, {})) {
            Column& column = columns_[index];
            column = {column.price + (column.isSettled ? length - column.distance : 0), column.owner};
        }
    }

    std::optional<int> columnOf(int row) const
    {
        return held_[row].column < shared_ ? std::optional(held_[row].column) : std::nullopt;
    }

private:
    struct Column {
        double price = 0;
        int owner = nobody;

        // Of the search that is under way
        double distance = INFINITY;
        int bidder = nobody;
        double gain = 0;
        bool isSettled = false;
    };
    using Reach = std::pair<double, int>;

    void offer(int row, double start)
    {
        const auto reach = [&](const AssignmentEdge& bid) {
            Column& column = columns_[bid.column];
            const double distance = start + column.price - bid.gain;
            if (column.isSettled || distance >= column.distance)
                return;
            if (column.bidder == nobody)
                reached_.push_back(bid.column);
            column = {column.price, column.owner, distance, row, bid.gain};
            queue_.emplace(distance, bid.column);
        };
        for (const AssignmentEdge& bid : rows_[row])
            reach(bid);
        reach({shared_ + row, 0});
    }

    /// The new row's own column is vacant, so there always is one.
    int searchForVacant()
    {
        while (true) {
            const int index = queue_.top().second;
            queue_.pop();
            Column& column = columns_[index];
            if (std::exchange(column.isSettled, true))
                continue;
            if (column.owner == nobody)
                return index;
            offer(column.owner, column.distance + held_[column.owner].gain - column.price);
        }
    }

    std::span<const std::vector<AssignmentEdge>> rows_;
    int shared_;
    std::vector<Column> columns_;
    std::vector<AssignmentEdge> held_; ///< By row
    std::vector<int> reached_;
    std::priority_queue<Reach, std::vector<Reach>, std::greater<>> queue_;
};

} // namespace

std::vector<std::optional<int>> solveAssignment(std::span<const std::vector<AssignmentEdge>> rows, int columns)
{
    LapSolver market(rows, columns);
    for (int row = 0; row < std::ssize(rows); ++row)
        market.admit(row);
    std::vector<std::optional<int>> chosen(rows.size());
    for (int row = 0; row < std::ssize(rows); ++row)
        chosen[row] = market.columnOf(row);
    return chosen;
}

} // namespace ocellus
