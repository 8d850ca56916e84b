#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace ocellus::ops {

/// A function or operator that formulas can use, with its OpenCL and CPU implementations.
struct FormulaFunction {
    std::string_view name;
    int arity = 1;
    std::string_view code; ///< OpenCL C, with {0}, {1} and {2} for its operands
    float (*compute)(float, float, float) = nullptr;
};

std::span<const FormulaFunction> formulaFunctions();

/// Named by their symbols. "-" appears twice, as unary and binary, and "?" is ternary.
std::span<const FormulaFunction> formulaOperators();

/// In the order of the `known` array in kernels/formula/expression.cl.
constexpr std::array<std::string_view, 7> formulaVariables{"v", "x", "y", "channel", "frame", "width", "height"};

/// One node of a parsed expression.
struct Term {
    enum class Kind { Number, Variable, Call };

    Kind kind = Kind::Number;
    float number = 0;
    std::size_t variable = 0;
    const FormulaFunction* function = nullptr;
    std::array<std::size_t, 3> operands{}; ///< Indices of earlier terms
};

/// A parsed expression, in evaluation order. The last term is the result.
using Formula = std::vector<Term>;

constexpr std::size_t maxFormulaLength = 2000;
constexpr int maxFormulaDepth = 64;

/// A syntax error throws an Error that gives the column.
Formula parseFormula(std::string_view text);

} // namespace ocellus::ops
