#include "engine/base/text.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <mutex>
#include <numeric>
#include <set>

namespace ocellus::inline base {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::optional<double> parseDecimal(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

/// In "1,200.5" and "1.200,5", the last mark is the decimal one, and the other groups the thousands.
std::string withoutGrouping(std::string text)
{
    constexpr std::size_t group = 4;
    std::size_t mark = text.find_last_of(".,");
    const char grouping = mark != std::string::npos && text[mark] == '.' ? ',' : '.';
    for (; mark != std::string::npos && mark > group && text[mark - group] == grouping; mark -= group)
        text.erase(mark - group, 1);
    return text;
}

/// Levenshtein's distance.
std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t swapped = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({swapped, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// Removes the leading digits from `text`, and returns them without their leading zeros.
std::string_view takeNumber(std::string_view& text)
{
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

/// Converts typographic dashes and East Asian full-width characters to ASCII, and moves a trailing minus (accounting
/// style) to the front.
std::string toAsciiNumber(std::string_view number)
{
    std::string plain = replaced(replaced(trimmed(number), "\u2212", "-"), "\u2013", "-");
    constexpr std::string_view wideStart = "\xEF\xBC"; // Of U+FF01 to U+FF3F, whose last byte is 0x60 above ASCII's
    for (std::size_t at = plain.find(wideStart); at != std::string::npos && at + 2 < plain.size();
         at = plain.find(wideStart, at + 1))
        plain.replace(at, 3, 1, static_cast<char>(static_cast<unsigned char>(plain[at + 2]) - 0x60));
    if (plain.size() > 1 && plain.back() == '-')
        std::ranges::rotate(plain, plain.end() - 1);
    return plain;
}

} // namespace

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string toLower(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower);
    return result;
}

std::string capitalised(std::string_view text)
{
    std::string result(text);
    if (!result.empty())
        result.front() = std::toupper(result.front(), std::locale::classic());
    return result;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string joined(std::span<const std::string_view> parts, std::string_view separator)
{
    std::string result;
    for (std::size_t i = 0; i < parts.size(); ++i)
        result.append(i > 0 ? separator : "").append(parts[i]);
    return result;
}

std::u16string toUtf16(std::string_view text)
{
    const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
    return {units.getBuffer(), static_cast<std::size_t>(units.length())};
}

std::string withEscapesDecoded(std::string_view text)
{
    std::string plain;
    return icu::UnicodeString::fromUTF8(text).unescape().toUTF8String(plain);
}

std::string decodeText(std::string_view bytes)
{
    const auto length = static_cast<std::int32_t>(bytes.size());
    std::int32_t markLength = 0;
    UErrorCode status = U_ZERO_ERROR;
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), length, &markLength, &status);
    std::string text;
    icu::UnicodeString(bytes.data() + markLength, length - markLength, encoding ? encoding : "UTF-8")
        .toUTF8String(text);
    if (text.ends_with('\x1A')) // The end-of-file mark that old Windows tools still write.
        text.pop_back();
    return replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
}

std::optional<double> parseNumber(std::string_view text)
{
    const std::string plain = replaced(withoutGrouping(toAsciiNumber(text)), ",", ".");
    const std::vector<std::string_view> parts = split(plain, '/');
    const std::optional<double> numerator = parseDecimal(parts.front());
    const std::optional<double> denominator = parts.size() == 2 ? parseDecimal(parts.back()) : 1.0;
    if (parts.size() > 2 || !numerator || !denominator || *denominator == 0 || !std::isfinite(*denominator))
        return std::nullopt;
    const double value = *numerator / *denominator;
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool hasAmbiguousComma(std::string_view number)
{
    const std::vector<std::string_view> parts = split(trimmed(number), ',');
    return parts.size() == 2 && parts[1].size() == 3 && parseNumber(parts[0]).value_or(0) != 0;
}

std::string didYouMean(std::string_view name, std::span<const std::string_view> known)
{
    if (known.empty())
        return "There are none to choose from.";
    const auto distance = [name](std::string_view other) { return editDistance(name, other); };
    const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
    if (2 * distance(nearest) <= nearest.size())
        return fmt::format("Did you mean \"{}\"?", nearest);
    return fmt::format("Choose from: {}.", joined(known, ", "));
}

bool naturalLess(std::string_view a, std::string_view b)
{
    const bool beforeByBytes = a < b;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a.front()) && isDigit(b.front())) {
            const std::string_view first = takeNumber(a);
            const std::string_view second = takeNumber(b);
            if (first != second)
                return first.size() != second.size() ? first.size() < second.size() : first < second;
        } else if (lower(a.front()) != lower(b.front())) {
            return static_cast<unsigned char>(lower(a.front())) < static_cast<unsigned char>(lower(b.front()));
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && b.empty() ? beforeByBytes : a.empty();
}

std::optional<std::size_t> parseBytes(std::string_view text)
{
    const std::string word = toLower(trimmed(text));
    const std::size_t letter = std::min(word.find_first_of("bkmgt"), word.size());
    const std::string_view digits = trimmed(std::string_view(word).substr(0, letter));
    const std::string_view unit = std::string_view(word).substr(letter);
    std::optional<double> bytes = hasAmbiguousComma(digits) ? std::nullopt : parseNumber(digits);
    if (bytes && !unit.empty() && unit != "b") {
        const std::string_view rest = unit.substr(1);
        if (unit.front() == 'b' || (!rest.empty() && rest != "b" && rest != "ib"))
            return std::nullopt;
        *bytes *= std::pow(rest == "b" ? 1000 : 1024, std::string_view("bkmgt").find(unit.front()));
    }
    constexpr double max = 1e18;
    return bytes && *bytes >= 0 && *bytes < max ? std::optional(static_cast<std::size_t>(*bytes)) : std::nullopt;
}

std::string formatDuration(std::chrono::seconds wait)
{
    const auto minutes = std::chrono::round<std::chrono::minutes>(wait).count();
    if (wait.count() < 100)
        return fmt::format("{} s", wait.count());
    return minutes < 100 ? fmt::format("{} min", minutes) : fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

bool isIdentifier(std::string_view text)
{
    const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    return !text.empty() && isLetter(text.front()) &&
           std::ranges::all_of(text, [&](char c) { return isLetter(c) || (c >= '0' && c <= '9'); });
}

std::string digestOf(std::string_view bytes)
{
    std::uint64_t hash = 0xCBF29CE484222325; // FNV-1a
    for (const char byte : bytes)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

std::string_view interned(std::string_view name)
{
    static std::mutex mutex;
    static std::set<std::string> names;
    const std::scoped_lock lock(mutex);
    return *names.emplace(name).first;
}

std::string formatBytes(std::size_t bytes)
{
    constexpr std::array units{"bytes", "KB", "MB", "GB", "TB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1000 && unit + 1 < units.size(); ++unit)
        value /= 1000;
    return fmt::format("{:.{}f} {}", value, unit > 0 && value < 10 ? 1 : 0, units.at(unit));
}

} // namespace ocellus::inline base
