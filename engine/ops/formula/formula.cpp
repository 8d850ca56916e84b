#include "engine/ops/formula/formula.h"

#include "engine/base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace ocellus::ops {
namespace {

struct Token {
    enum class Kind { Number, Name, Sign, End };

    Kind kind = Kind::End;
    std::string_view text; ///< For an operator, its canonical spelling
    std::size_t start = 0;
    float number = 0;
};

/// Longest first. The last few occur in text pasted from papers.
constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"**", "^"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"&&", "&&"}, {"||", "||"},
     {"+", "+"},  {"-", "-"},   {"*", "*"},   {"/", "/"},   {"%", "%"},   {"^", "^"},   {"<", "<"},
     {">", ">"},  {"!", "!"},   {"?", "?"},   {":", ":"},   {"(", "("},   {")", ")"},   {",", ","},
     {"−", "-"},  {"×", "*"},   {"·", "*"},   {"÷", "/"},   {"≤", "<="},  {"≥", ">="},  {"≠", "!="}});

/// Precedence of the binary operators, lowest first.
enum class Level { Or, And, Comparison, Sum, Product, None };

Level levelOf(std::string_view sign)
{
    if (sign == "||" || sign == "&&")
        return sign == "||" ? Level::Or : Level::And;
    if (sign == "<" || sign == "<=" || sign == ">" || sign == ">=" || sign == "==" || sign == "!=")
        return Level::Comparison;
    if (sign == "+" || sign == "-")
        return Level::Sum;
    return sign == "*" || sign == "/" || sign == "%" ? Level::Product : Level::None;
}

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// A recursive descent parser. Each rule returns the index of its last term.
class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) { advance(); }

    Formula parse() &&
    {
        choice();
        if (next_.text == ",")
            throw errorAt(next_.start, "unexpected comma. Write decimals with a point.");
        if (next_.kind != Token::Kind::End)
            throw unexpected("an operator, such as *");
        return std::move(terms_);
    }

private:
    Error errorAt(std::size_t byte, std::string_view what) const
    {
        const auto column = 1 + std::ranges::count_if(text_.substr(0, byte), std::not_fn(continuesCharacter));
        return {ErrorKind::Usage, "column {}: {}", column, what};
    }

    Error unexpected(std::string_view wanted) const
    {
        return errorAt(next_.start, next_.kind == Token::Kind::End
                                        ? fmt::format("it ends where it needs {}", wanted)
                                        : fmt::format("\"{:.40}\" stands where it needs {}", next_.text, wanted));
    }

    void advance()
    {
        constexpr std::string_view hardSpace = "\u00A0";
        while (text_.substr(at_).starts_with(hardSpace) || text_.find_first_of(" \t\r\n", at_) == at_)
            at_ += text_.substr(at_).starts_with(hardSpace) ? hardSpace.size() : 1;
        next_ = {.start = at_};
        if (const std::string_view rest = text_.substr(at_); !rest.empty())
            at_ += scan(rest);
    }

    /// Fills in the next token, and returns its length.
    std::size_t scan(std::string_view rest)
    {
        std::size_t length = 0;
        while (length < rest.size() && isIdentifier(rest.substr(0, length + 1)))
            ++length;
        if (length > 0) {
            next_ = {Token::Kind::Name, rest.substr(0, length), at_};
            return length;
        }
        if (rest.find_first_of("0123456789.") == 0)
            return scanNumber(rest);
        for (const auto& [spelling, sign] : spellings) {
            if (rest.starts_with(spelling)) {
                next_ = {Token::Kind::Sign, sign, at_};
                return spelling.size();
            }
        }
        const std::string_view character(rest.begin(),
                                         std::find_if_not(rest.begin() + 1, rest.end(), continuesCharacter));
        throw errorAt(at_, character == "=" ? "write == to compare"
                                            : fmt::format("\"{}\" has no meaning in a formula", character));
    }

    std::size_t scanNumber(std::string_view rest)
    {
        double number = 0;
        const auto [end, failure] = std::from_chars(rest.begin(), rest.end(), number);
        if (failure == std::errc::invalid_argument)
            throw errorAt(at_, "a point needs a digit beside it");
        if (failure != std::errc{} || number > std::numeric_limits<float>::max())
            throw errorAt(at_, "this number does not fit a float");
        next_ = {Token::Kind::Number, {rest.begin(), end}, at_, static_cast<float>(number)};
        return next_.text.size();
    }

    bool takes(std::string_view sign)
    {
        const bool isNext = next_.text == sign;
        if (isNext)
            advance();
        return isNext;
    }

    void cpuReference(std::string_view sign)
    {
        if (!takes(sign))
            throw unexpected(fmt::format("\"{}\"", sign));
    }

    std::size_t add(const Term& term)
    {
        terms_.push_back(term);
        return terms_.size() - 1;
    }

    std::size_t call(const FormulaFunction& function, std::span<const std::size_t> operands)
    {
        Term term{.kind = Term::Kind::Call, .function = &function};
        std::ranges::copy(operands, term.operands.begin());
        return add(term);
    }

    std::size_t apply(std::string_view sign, std::initializer_list<std::size_t> operands)
    {
        const std::span<const FormulaFunction> all = formulaOperators();
        const auto fits = [&](const FormulaFunction& any) {
            return any.name == sign && any.arity == std::ssize(operands);
        };
        return call(*std::ranges::find_if(all, fits), operands);
    }

    /// All recursion goes through here, which limits the depth and so prevents a stack overflow.
    std::size_t nested(std::size_t (Parser::*rule)())
    {
        if (++depth_ > maxFormulaDepth)
            throw errorAt(next_.start, fmt::format("it is nested more than {} deep", maxFormulaDepth));
        const std::size_t term = std::invoke(rule, this);
        --depth_;
        return term;
    }

    std::size_t choice()
    {
        const std::size_t condition = chain(Level::Or);
        if (!takes("?"))
            return condition;
        const std::size_t then = nested(&Parser::choice);
        cpuReference(":");
        return apply("?", {condition, then, nested(&Parser::choice)});
    }

    std::size_t chain(Level level)
    {
        if (level == Level::None)
            return signedPower();
        const auto tighter = static_cast<Level>(static_cast<int>(level) + 1);
        std::size_t left = chain(tighter);
        for (int links = 0; levelOf(next_.text) == level; ++links) {
            if (level == Level::Comparison && links > 0)
                throw errorAt(next_.start, "join two comparisons with &&");
            const std::string_view sign = next_.text;
            advance();
            left = apply(sign, {left, chain(tighter)});
        }
        return left;
    }

    /// As in mathematics, -2^2 is -4, and 2^3^2 is 512.
    std::size_t signedPower()
    {
        for (const std::string_view sign : {"-", "+", "!"}) {
            if (takes(sign))
                return apply(sign, {nested(&Parser::signedPower)});
        }
        const std::size_t base = operand();
        return takes("^") ? apply("^", {base, nested(&Parser::signedPower)}) : base;
    }

    std::size_t operand()
    {
        if (takes("(")) {
            const std::size_t inner = nested(&Parser::choice);
            cpuReference(")");
            return inner;
        }
        const Token token = next_;
        if (token.kind != Token::Kind::Number && token.kind != Token::Kind::Name)
            throw unexpected("a number, a name or \"(\"");
        advance();
        if (token.kind == Token::Kind::Number)
            return add({.number = token.number});
        return takes("(") ? callOf(token) : named(token);
    }

    std::size_t named(const Token& name)
    {
        if (name.text == "pi" || name.text == "e")
            return add({.number = name.text == "pi" ? std::numbers::pi_v<float> : std::numbers::e_v<float>});
        const auto* const variable = std::ranges::find(formulaVariables, name.text);
        if (variable == formulaVariables.end())
            throw errorAt(name.start, fmt::format("there is no variable \"{:.40}\". {}", name.text,
                                                  didYouMean(name.text, formulaVariables)));
        return add(
            {.kind = Term::Kind::Variable, .variable = static_cast<std::size_t>(variable - formulaVariables.begin())});
    }

    std::size_t callOf(const Token& name)
    {
        const FormulaFunction* function = nullptr;
        try {
            function = &findByName(formulaFunctions(), "function", name.text, &FormulaFunction::name);
        } catch (const Error& error) {
            throw errorAt(name.start, error.what());
        }
        std::vector<std::size_t> operands;
        do
            operands.push_back(nested(&Parser::choice));
        while (takes(","));
        cpuReference(")");
        if (std::ssize(operands) != function->arity)
            throw errorAt(name.start, fmt::format("{} takes {} {}, not {}", name.text, function->arity,
                                                  function->arity == 1 ? "value" : "values", operands.size()));
        return call(*function, operands);
    }

    std::string_view text_;
    std::size_t at_ = 0;
    Token next_;
    int depth_ = 0;
    Formula terms_;
};

} // namespace

Formula parseFormula(std::string_view text)
{
    if (text.size() > maxFormulaLength)
        throw Error(ErrorKind::Usage, "it may be {} bytes long, and is {}", maxFormulaLength, text.size());
    return Parser(text).parse();
}

} // namespace ocellus::ops
