#include "engine/analysis/common_move.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <vector>

namespace ocellus::analysis {

std::optional<std::complex<double>> commonMoveAmong(std::span<const std::complex<double>> moves, std::size_t origins,
                                                    double tolerance, double maxMove)
{
    // Each move votes in the four overlapping windows that hold it, so that no cluster is split.
    struct Window {
        double votes = 0;
        std::complex<double> sum;
    };
    std::map<std::pair<int, int>, Window> windows;
    for (const std::complex<double> move : moves) {
        for (int corner = 0; corner < 4; ++corner) {
            Window& window = windows[{static_cast<int>(std::floor(move.real() / tolerance)) + corner % 2,
                                      static_cast<int>(std::floor(move.imag() / tolerance)) + corner / 2}];
            window = {window.votes + 1, window.sum + move};
        }
    }
    double most = 0;
    for (const auto& [cell, window] : windows)
        most = std::max(most, window.votes);

    constexpr double minVotes = 5;
    constexpr double sigmas = 6;
    const double byChance =
        static_cast<double>(moves.size()) * 4 * tolerance * tolerance / (std::numbers::pi * maxMove * maxMove);
    if (most < std::max({minVotes, static_cast<double>(origins) / 2, byChance + sigmas * std::sqrt(byChance)}))
        return std::nullopt;

    // Particles that leave the view cast no vote, so the right one of a lattice's moves need not have the most.
    constexpr double nearlyMost = 0.7;
    std::optional<std::complex<double>> shortest;
    for (const auto& [cell, window] : windows) {
        if (window.votes >= nearlyMost * most &&
            (!shortest || std::abs(window.sum / window.votes) < std::abs(*shortest)))
            shortest = window.sum / window.votes;
    }
    return shortest;
}

} // namespace ocellus::analysis
