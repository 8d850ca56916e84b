#include "engine/pipeline/settings.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/pipeline/user_kernel.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace ocellus::inline pipeline {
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

/// The text becomes the rest of a #define line, and must not be able to extend past it.
void checkDefine(std::string_view text)
{
    if (text.find_first_of("\n\r\\") != std::string_view::npos || text.find("/*") != std::string_view::npos ||
        text.find("??") != std::string_view::npos)
        throw Error(ErrorKind::Usage, R"(it must be one line, with no backslash, "??" or "/*")");
}

bool accepts(const Setting& setting, const Value& value)
{
    const auto* number = std::get_if<double>(&value);
    const bool inRange = number && *number >= setting.range.min && *number <= setting.range.max;
    const auto* word = std::get_if<std::string>(&value);
    switch (setting.kind) {
    case Setting::Kind::Real:
    case Setting::Kind::Auto:
    case Setting::Kind::Int:
        if (std::holds_alternative<Length>(value))
            return setting.isLength();
        return inRange && (!setting.isInteger || *number == std::floor(*number));
    case Setting::Kind::Bool:
        return std::holds_alternative<bool>(value);
    case Setting::Kind::Choice:
        return word && std::ranges::count(setting.options, *word) > 0;
    case Setting::Kind::Matrix:
        return std::holds_alternative<Matrix>(value) || std::holds_alternative<FileName>(value);
    case Setting::Kind::ImageFile:
        return std::holds_alternative<LoadedImage>(value) || std::holds_alternative<FileName>(value);
    case Setting::Kind::Text:
        return word != nullptr;
    case Setting::Kind::KernelFile:
        return std::holds_alternative<FileName>(value) || std::holds_alternative<KernelText>(value) ||
               std::holds_alternative<LoadedKernel>(value);
    case Setting::Kind::Numbers:
        return number || std::holds_alternative<Matrix>(value) || std::holds_alternative<FileName>(value);
    }
    return false;
}

} // namespace

Setting::Setting(const RealParameter& real)
    : kind(Kind::Real), name(real.name), label(real.label), help(real.help), unit(real.unit), range(real.range),
      defaultValue(real.defaultValue), relevant(real.relevant)
{
}

Setting::Setting(const AutoParameter& automatic)
    : kind(Kind::Auto), name(automatic.name), label(automatic.label), help(automatic.help), unit(automatic.unit),
      range(automatic.range), initialValue(automatic.initialValue), isInteger(automatic.isInteger),
      relevant(automatic.relevant)
{
}

Setting::Setting(const IntParameter& integer)
    : kind(Kind::Int), name(integer.name), label(integer.label), help(integer.help), unit(integer.unit),
      range(integer.range), isInteger(true), defaultValue(static_cast<double>(integer.defaultValue)),
      relevant(integer.relevant)
{
}

Setting::Setting(const BoolParameter& flag)
    : kind(Kind::Bool), name(flag.name), label(flag.label), help(flag.help), defaultValue(flag.defaultValue)
{
}

Setting::Setting(const MatrixParameter& table)
    : kind(Kind::Matrix), name(table.name), label(table.label), help(table.help), start(table.start)
{
}

Setting::Setting(const ImageFileParameter& image)
    : kind(Kind::ImageFile), name(image.name), label(image.label), help(image.help), holdsLabels(image.holdsLabels),
      readsStack(image.readsStack)
{
}

Setting::Setting(const TextParameter& text)
    : kind(Kind::Text), name(text.name), label(text.label), help(text.help), example(text.example),
      checkText(text.check)
{
}

Setting::Setting(const KernelFileParameter& file)
    : kind(Kind::KernelFile), name(file.name), label(file.label), help(file.help)
{
}

Setting Setting::forKernelArgument(std::string_view name)
{
    const bool isDefine = name.starts_with(definePrefix);
    if (!isIdentifier(name.substr(isDefine ? definePrefix.size() : 0)))
        throw Error(ErrorKind::Usage, "\"{:.40}\" is neither an argument name nor define.NAME", name);
    Setting setting(TextParameter{.name = name, .label = name, .check = checkDefine});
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
    const std::string word = toLower(text);
    if (kind == Kind::Auto && word == "auto")
        return {};

    Value value = word;
    if (kind == Kind::Text) {
        value = std::string(text);
    } else if ((kind == Kind::Matrix || (kind == Kind::Numbers && !parseNumber(word))) && !text.empty()) {
        try {
            value = parseTable(text);
        } catch (const Error& error) {
            throw error.withContext(name);
        }
    } else if ((kind == Kind::ImageFile || kind == Kind::KernelFile) && !text.empty()) {
        value = FileName{std::string(text)};
    } else if (isLength() && hasLengthUnit(text)) {
        try {
            value = Length::parse(text);
        } catch (const Error& error) {
            throw error.withContext(name);
        }
    } else if (const std::optional<bool> flag = parseFlag(word); flag && kind == Kind::Bool) {
        value = *flag;
    } else if (const std::optional<double> number = parseNumber(word); number && kind != Kind::Choice) {
        if (hasAmbiguousComma(word))
            throw Error(ErrorKind::Usage, "{}: \"{}\" could mean two numbers; write it with no comma", name, text);
        value = *number;
    }
    check(value);
    return value;
}

void Setting::check(const Value& value) const
{
    if (const auto* matrix = std::get_if<Matrix>(&value); matrix && kind == Kind::Matrix)
        checkMatrix(*matrix);
    if (const auto* text = std::get_if<std::string>(&value); text && kind == Kind::Text && checkText) {
        try {
            checkText(*text);
        } catch (const Error& error) {
            throw error.withContext(name);
        }
    }
    if (std::holds_alternative<std::monostate>(value) || accepts(*this, value))
        return;
    const std::string given = formatValue(value);
    if (kind == Kind::Choice)
        throw Error(ErrorKind::Usage, "{} cannot be \"{:.40}\". {}", name, given, didYouMean(given, options));
    throw Error(ErrorKind::Usage, "{} must be {}, not \"{:.40}\"", name, describeAllowed(), given);
}

std::string Setting::describeAllowed() const
{
    const std::string bounds = fmt::format("from {} to {}{}{}", range.min, range.max, unit.empty() ? "" : " ", unit);
    switch (kind) {
    case Kind::Real:
    case Kind::Auto:
    case Kind::Int:
        return (isInteger ? "a whole number " : "a number ") + bounds;
    case Kind::Bool:
        return "true or false";
    case Kind::Choice:
        return "one of " + joined(options, ", ");
    case Kind::Matrix:
        return "numbers or a file of numbers";
    case Kind::ImageFile:
        return "an image's file";
    case Kind::Text:
        return example.empty() ? "text" : fmt::format("text, such as \"{}\"", example);
    case Kind::KernelFile:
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
        std::string operator()(const Length& length) const { return length.text(); }
        std::string operator()(bool flag) const { return flag ? "true" : "false"; }
        std::string operator()(const std::string& word) const { return word; }
        std::string operator()(const Matrix& matrix) const { return formatMatrix(matrix); }
        std::string operator()(const FileName& file) const { return file.path; }
        std::string operator()(const LoadedImage& image) const { return image.path; }
        std::string operator()(const KernelText& kernel) const { return kernel.path; }
        std::string operator()(const LoadedKernel& kernel) const { return kernel.bound->path; }
    };
    return std::visit(Formatter{}, value);
}

double Settings::operator[](const RealParameter& real) const
{
    const auto* given = find<double>(real.name);
    return given ? *given : real.defaultValue;
}

std::optional<double> Settings::operator[](const AutoParameter& automatic) const
{
    const auto* given = find<double>(automatic.name);
    return given ? std::optional(*given) : std::nullopt;
}

int Settings::operator[](const IntParameter& integer) const
{
    const auto* given = find<double>(integer.name);
    return given ? static_cast<int>(*given) : integer.defaultValue;
}

bool Settings::operator[](const BoolParameter& flag) const
{
    const auto* given = find<bool>(flag.name);
    return given ? *given : flag.defaultValue;
}

const BoundKernel* Settings::operator[](const KernelFileParameter& file) const
{
    const auto* loaded = find<LoadedKernel>(file.name);
    return loaded ? loaded->bound.get() : nullptr;
}

const Value& Settings::valueOf(const Setting& setting) const
{
    const auto found = values_.find(setting.name);
    return found == values_.end() ? setting.defaultValue : found->second;
}

void Settings::set(const Setting& setting, Value value)
{
    setting.check(value);
    if (std::holds_alternative<std::monostate>(value))
        values_.erase(std::string(setting.name));
    else
        values_.insert_or_assign(std::string(setting.name), std::move(value));
}

} // namespace ocellus::inline pipeline
