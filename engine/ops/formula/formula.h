#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace ocellus {

/// A function or an operator, for the device and for the reference.
struct FormulaFunction {
    std::string_view name;
    int arity = 1;
    std::string_view code; ///< OpenCL C, with {0}, {1} and {2} for its operands
    float (*compute)(float, float, float) = nullptr;
};

std::span<const FormulaFunction> formulaFunctions();

/// By their signs. "-" is there twice, with one operand and with two, and "?" has three.
std::span<const FormulaFunction> formulaOperators();

/// In the order of the kernel's `known`.
constexpr std::array<std::string_view, 7> formulaVariables{"v", "x", "y", "channel", "frame", "width", "height"};

struct Term {
    enum class Kind { Number, Variable, Call };

    Kind kind = Kind::Number;
    float number = 0;
    std::size_t variable = 0;
    const FormulaFunction* function = nullptr;
    std::array<std::size_t, 3> operands{}; ///< Earlier terms
};

/// The last term is its value.
using Formula = std::vector<Term>;

constexpr std::size_t maxFormulaLength = 2000;
constexpr int maxFormulaDepth = 64;

/// Throws an Error that gives the column.
Formula parseFormula(std::string_view text);

} // namespace ocellus
