#include "engine/core/settings.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/user_kernel.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace ocellus {
namespace {

std::optional<bool> parseFlag(std::string_view word)
{
    if (word == "true" || word == "yes" || word == "on" || word == "1")
        return true;
    if (word == "false" || word == "no" || word == "off" || word == "0")
        return false;
    return std::nullopt;
}

Value parseTable(std::string_view text)
{
    const std::string path(text);
    std::error_code ignored;
    const bool startsAsNumbers =
        text.starts_with('[') || parseNumber(text.substr(0, text.find_first_of(" \t\n,;"))).has_value();
    if (startsAsNumbers && !std::filesystem::exists(path, ignored))
        return parseMatrix(text);
    return FileName{path};
}

/// It becomes the rest of a #define line, and must not reach past that.
void checkDefine(std::string_view text)
{
    if (text.find_first_of("\n\r\\") != std::string_view::npos || text.find("/*") != std::string_view::npos ||
        text.find("??") != std::string_view::npos)
        throw Error(Fault::Usage, R"(it must be one line, with no backslash, "??" or "/*")");
}

bool accepts(const Setting& setting, const Value& value)
{
    const auto* number = std::get_if<double>(&value);
    const bool inRange = number && *number >= setting.range.least && *number <= setting.range.most;
    const auto* word = std::get_if<std::string>(&value);
    switch (setting.kind) {
    case Setting::Kind::Real:
    case Setting::Kind::Automatic:
    case Setting::Kind::Integer:
        return inRange && (!setting.isWhole || *number == std::floor(*number));
    case Setting::Kind::Flag:
        return std::holds_alternative<bool>(value);
    case Setting::Kind::Choice:
        return word && std::ranges::count(setting.options, *word) > 0;
    case Setting::Kind::Table:
        return std::holds_alternative<Matrix>(value) || std::holds_alternative<FileName>(value);
    case Setting::Kind::Picture:
        return std::holds_alternative<LoadedPicture>(value) || std::holds_alternative<FileName>(value);
    case Setting::Kind::Text:
        return word != nullptr;
    case Setting::Kind::Code:
        return std::holds_alternative<FileName>(value) || std::holds_alternative<KernelText>(value) ||
               std::holds_alternative<LoadedKernel>(value);
    case Setting::Kind::Numbers:
        return number || std::holds_alternative<Matrix>(value) || std::holds_alternative<FileName>(value);
    }
    return false;
}

} // namespace

Setting::Setting(const Real& real)
    : kind(Kind::Real), name(real.name), label(real.label), help(real.help), unit(real.unit), range(real.range),
      fallback(real.fallback), relevant(real.relevant)
{
}

Setting::Setting(const Automatic& automatic)
    : kind(Kind::Automatic), name(automatic.name), label(automatic.label), help(automatic.help), unit(automatic.unit),
      range(automatic.range), typical(automatic.typical), isWhole(automatic.isWhole), relevant(automatic.relevant)
{
}

Setting::Setting(const Integer& integer)
    : kind(Kind::Integer), name(integer.name), label(integer.label), help(integer.help), unit(integer.unit),
      range(integer.range), isWhole(true), fallback(static_cast<double>(integer.fallback)), relevant(integer.relevant)
{
}

Setting::Setting(const Flag& flag)
    : kind(Kind::Flag), name(flag.name), label(flag.label), help(flag.help), fallback(flag.fallback)
{
}

Setting::Setting(const Table& table)
    : kind(Kind::Table), name(table.name), label(table.label), help(table.help), start(table.start)
{
}

Setting::Setting(const PictureFile& picture)
    : kind(Kind::Picture), name(picture.name), label(picture.label), help(picture.help)
{
}

Setting::Setting(const Text& text)
    : kind(Kind::Text), name(text.name), label(text.label), help(text.help), example(text.example),
      checkText(text.check)
{
}

Setting::Setting(const KernelFile& file) : kind(Kind::Code), name(file.name), label(file.label), help(file.help) {}

Setting Setting::ofKernel(std::string_view name)
{
    const bool isDefine = name.starts_with(definePrefix);
    if (!isIdentifier(name.substr(isDefine ? definePrefix.size() : 0)))
        throw Error(Fault::Usage, "\"{:.40}\" is no name of an argument, and not define.NAME", name);
    Setting setting(Text{.name = name, .label = name, .check = checkDefine});
    setting.kind = isDefine ? Kind::Text : Kind::Numbers;
    return setting;
}

bool LoadedKernel::operator==(const LoadedKernel& other) const
{
    return bound == other.bound || *bound == *other.bound;
}

Value Setting::parse(std::string_view text) const
{
    text = trimmed(text);
    const std::string word = lowered(text);
    if (kind == Kind::Automatic && word == "auto")
        return {};

    Value value = word;
    if (kind == Kind::Text) {
        value = std::string(text);
    } else if ((kind == Kind::Table || (kind == Kind::Numbers && !parseNumber(word))) && !text.empty()) {
        try {
            value = parseTable(text);
        } catch (const Error& error) {
            throw error.within(name);
        }
    } else if ((kind == Kind::Picture || kind == Kind::Code) && !text.empty()) {
        value = FileName{std::string(text)};
    } else if (const std::optional<bool> flag = parseFlag(word); flag && kind == Kind::Flag) {
        value = *flag;
    } else if (const std::optional<double> number = parseNumber(word); number && kind != Kind::Choice) {
        if (couldBeThousands(word))
            throw Error(Fault::Usage, "{}: \"{}\" could mean two numbers; write it with no comma", name, text);
        value = *number;
    }
    check(value);
    return value;
}

void Setting::check(const Value& value) const
{
    if (const auto* matrix = std::get_if<Matrix>(&value); matrix && kind == Kind::Table)
        checkMatrix(*matrix);
    if (const auto* text = std::get_if<std::string>(&value); text && kind == Kind::Text && checkText) {
        try {
            checkText(*text);
        } catch (const Error& error) {
            throw error.within(name);
        }
    }
    if (std::holds_alternative<std::monostate>(value) || accepts(*this, value))
        return;
    const std::string given = formatValue(value);
    if (kind == Kind::Choice)
        throw Error(Fault::Usage, "{} cannot be \"{:.40}\". {}", name, given, suggestion(given, options));
    throw Error(Fault::Usage, "{} must be {}, not \"{:.40}\"", name, expectation(), given);
}

std::string Setting::expectation() const
{
    const std::string bounds = fmt::format("from {} to {}{}{}", range.least, range.most, unit.empty() ? "" : " ", unit);
    switch (kind) {
    case Kind::Real:
    case Kind::Automatic:
    case Kind::Integer:
        return (isWhole ? "a whole number " : "a number ") + bounds;
    case Kind::Flag:
        return "true or false";
    case Kind::Choice:
        return "one of " + joined(options, ", ");
    case Kind::Table:
        return "numbers or a file of numbers";
    case Kind::Picture:
        return "a picture's file";
    case Kind::Text:
        return example.empty() ? "text" : fmt::format("text, such as \"{}\"", example);
    case Kind::Code:
        return "a file of OpenCL C";
    case Kind::Numbers:
        return "a number, several, or a .npy file";
    }
    return {};
}

std::string formatValue(const Value& value)
{
    struct Formatter {
        std::string operator()(std::monostate /*none*/) const { return "auto"; }
        std::string operator()(double number) const { return fmt::format("{}", number); }
        std::string operator()(bool flag) const { return flag ? "true" : "false"; }
        std::string operator()(const std::string& word) const { return word; }
        std::string operator()(const Matrix& matrix) const { return formatMatrix(matrix); }
        std::string operator()(const FileName& file) const { return file.path; }
        std::string operator()(const LoadedPicture& picture) const { return picture.path; }
        std::string operator()(const KernelText& kernel) const { return kernel.path; }
        std::string operator()(const LoadedKernel& kernel) const { return kernel.bound->path; }
    };
    return std::visit(Formatter{}, value);
}

double Settings::operator[](const Real& real) const
{
    const auto* given = find<double>(real.name);
    return given ? *given : real.fallback;
}

std::optional<double> Settings::operator[](const Automatic& automatic) const
{
    const auto* given = find<double>(automatic.name);
    return given ? std::optional(*given) : std::nullopt;
}

int Settings::operator[](const Integer& integer) const
{
    const auto* given = find<double>(integer.name);
    return given ? static_cast<int>(*given) : integer.fallback;
}

bool Settings::operator[](const Flag& flag) const
{
    const auto* given = find<bool>(flag.name);
    return given ? *given : flag.fallback;
}

const BoundKernel* Settings::operator[](const KernelFile& file) const
{
    const auto* loaded = find<LoadedKernel>(file.name);
    return loaded ? loaded->bound.get() : nullptr;
}

const Value& Settings::valueOf(const Setting& setting) const
{
    const auto found = values_.find(setting.name);
    return found == values_.end() ? setting.fallback : found->second;
}

void Settings::set(const Setting& setting, Value value)
{
    setting.check(value);
    if (std::holds_alternative<std::monostate>(value))
        values_.erase(std::string(setting.name));
    else
        values_.insert_or_assign(std::string(setting.name), std::move(value));
}

} // namespace ocellus
