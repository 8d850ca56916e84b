#pragma once

#include <span>
#include <vector>

namespace ocellus::stitch {

/// One row of a sparse linear system: the sum of factor × unknown should equal `value`.
struct Equation {
    struct Term {
        int unknown;
        double factor;
    };

    std::vector<Term> terms;
    double value = 0;
    double weight = 1; ///< Of its squared residual

    double residualOf(std::span<const double> unknowns) const;
};

/// Improves `unknowns` by preconditioned conjugate gradients. What the equations leave open stays near where it was.
void solveLeastSquares(std::span<const Equation> equations, std::span<double> unknowns);

} // namespace ocellus::stitch
