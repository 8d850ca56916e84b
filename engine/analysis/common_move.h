#pragma once

#include <complex>
#include <optional>
#include <span>

namespace ocellus::analysis {

/// Finds the move that a crowd makes as one. `moves` lead from each of `origins` particles to every particle within
/// `maxMove` in the next frame. Those of the right pairs agree to within `tolerance`, and the others are scattered.
///
/// None unless one move stands out. In a regular lattice several do, and the shortest is taken.
std::optional<std::complex<double>> commonMoveAmong(std::span<const std::complex<double>> moves, std::size_t origins,
                                                    double tolerance, double maxMove);

} // namespace ocellus::analysis
