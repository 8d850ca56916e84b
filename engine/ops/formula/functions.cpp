#include "engine/ops/formula/formula.h"

#include <cmath>

namespace ocellus::ops {
namespace {

float truth(bool holds)
{
    return holds ? 1 : 0;
}

float floorMod(float a, float b, float /*unused*/)
{
    const float rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

float power(float a, float b, float /*unused*/)
{
    return std::pow(a, b);
}

} // namespace

std::span<const FormulaFunction> formulaFunctions()
{
    static constexpr auto all = std::to_array<FormulaFunction>({
        {"abs", 1, "fabs({0})", [](float a, float, float) { return std::abs(a); }},
        {"sign", 1, "sign({0})", [](float a, float, float) { return truth(a > 0) - truth(a < 0); }},
        {"floor", 1, "floor({0})", [](float a, float, float) { return std::floor(a); }},
        {"ceil", 1, "ceil({0})", [](float a, float, float) { return std::ceil(a); }},
        {"round", 1, "round({0})", [](float a, float, float) { return std::round(a); }},
        {"sqrt", 1, "squareRoot({0})", [](float a, float, float) { return std::sqrt(a); }},
        {"exp", 1, "exp({0})", [](float a, float, float) { return std::exp(a); }},
        {"log", 1, "log({0})", [](float a, float, float) { return std::log(a); }},
        {"log2", 1, "log2({0})", [](float a, float, float) { return std::log2(a); }},
        {"log10", 1, "log10({0})", [](float a, float, float) { return std::log10(a); }},
        {"sin", 1, "sin({0})", [](float a, float, float) { return std::sin(a); }},
        {"cos", 1, "cos({0})", [](float a, float, float) { return std::cos(a); }},
        {"tan", 1, "tan({0})", [](float a, float, float) { return std::tan(a); }},
        {"asin", 1, "asin({0})", [](float a, float, float) { return std::asin(a); }},
        {"acos", 1, "acos({0})", [](float a, float, float) { return std::acos(a); }},
        {"atan", 1, "atan({0})", [](float a, float, float) { return std::atan(a); }},
        {"tanh", 1, "tanh({0})", [](float a, float, float) { return std::tanh(a); }},
        {"isnan", 1, "isnan({0})", [](float a, float, float) { return truth(std::isnan(a)); }},
        {"atan2", 2, "atan2({0}, {1})", [](float a, float b, float) { return std::atan2(a, b); }},
        {"hypot", 2, "hypot({0}, {1})", [](float a, float b, float) { return std::hypot(a, b); }},
        {"min", 2, "fmin({0}, {1})", [](float a, float b, float) { return std::fmin(a, b); }},
        {"max", 2, "fmax({0}, {1})", [](float a, float b, float) { return std::fmax(a, b); }},
        {"pow", 2, "pow({0}, {1})", power},
        {"mod", 2, "floorMod({0}, {1})", floorMod},
        {"clamp", 3, "fmin(fmax({0}, {1}), {2})",
         [](float a, float min, float max) { return std::fmin(std::fmax(a, min), max); }},
    });
    return all;
}

std::span<const FormulaFunction> formulaOperators()
{
    static constexpr auto all = std::to_array<FormulaFunction>({
        {"-", 1, "-{0}", [](float a, float, float) { return -a; }},
        {"+", 1, "{0}", [](float a, float, float) { return a; }},
        {"!", 1, "{0} == 0", [](float a, float, float) { return truth(a == 0); }},
        {"^", 2, "pow({0}, {1})", power},
        {"*", 2, "{0} * {1}", [](float a, float b, float) { return a * b; }},
        {"/", 2, "quotient({0}, {1})", [](float a, float b, float) { return a / b; }},
        {"%", 2, "floorMod({0}, {1})", floorMod},
        {"+", 2, "{0} + {1}", [](float a, float b, float) { return a + b; }},
        {"-", 2, "{0} - {1}", [](float a, float b, float) { return a - b; }},
        {"<", 2, "{0} < {1}", [](float a, float b, float) { return truth(a < b); }},
        {"<=", 2, "{0} <= {1}", [](float a, float b, float) { return truth(a <= b); }},
        {">", 2, "{0} > {1}", [](float a, float b, float) { return truth(a > b); }},
        {">=", 2, "{0} >= {1}", [](float a, float b, float) { return truth(a >= b); }},
        {"==", 2, "{0} == {1}", [](float a, float b, float) { return truth(a == b); }},
        {"!=", 2, "{0} != {1}", [](float a, float b, float) { return truth(a != b); }},
        {"&&", 2, "{0} != 0 && {1} != 0", [](float a, float b, float) { return truth(a != 0 && b != 0); }},
        {"||", 2, "{0} != 0 || {1} != 0", [](float a, float b, float) { return truth(a != 0 || b != 0); }},
        {"?", 3, "{0} != 0 ? {1} : {2}",
         [](float a, float then, float otherwise) { return a != 0 ? then : otherwise; }},
    });
    return all;
}

} // namespace ocellus::ops
