#pragma once

#include "engine/base/error.h"

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::inline base {

std::string_view trimmed(std::string_view text);

/// Converts ASCII letters only.
std::string toLower(std::string_view text);

/// With its first letter in upper case.
std::string capitalised(std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string joined(std::span<const std::string_view> parts, std::string_view separator);

std::u16string toUtf16(std::string_view text);

/// Replaces Java's and C's backslash escapes, such as "\u00B5", by their characters.
std::string withEscapesDecoded(std::string_view text);

/// Converts a text file's bytes to UTF-8 with "\n" line ends. Without a byte order mark, they are taken for UTF-8.
std::string decodeText(std::string_view bytes);

/// Parses a finite number in any locale's notation: "1.5", "1,5", "+2", "−3", "1e-3" or "1/9".
std::optional<double> parseNumber(std::string_view text);

/// Whether its comma could be a thousands separator, as in "1,000". parseNumber reads it as a decimal mark.
bool hasAmbiguousComma(std::string_view number);

/// A hint for an unknown `name`: the closest of `known` if one is close, and otherwise the full list.
std::string didYouMean(std::string_view name, std::span<const std::string_view> known);

/// The item for which `nameOf` returns `name`. Otherwise throws "there is no KIND", with a suggestion.
template <typename Items, typename NameOf>
const auto& findByName(const Items& items, std::string_view kind, std::string_view name, NameOf nameOf)
{
    std::vector<std::string_view> known;
    for (const auto& item : items) {
        if (known.emplace_back(std::invoke(nameOf, item)) == name)
            return item;
    }
    throw Error(ErrorKind::Usage, "there is no {} \"{:.40}\". {}", kind, name, didYouMean(name, known));
}

/// The enumerator at the index of `name` in `names`, ignoring case and surrounding spaces. Throws like findByName.
template <typename Enum>
Enum parseEnum(std::span<const std::string_view> names, std::string_view kind, std::string_view name)
{
    return static_cast<Enum>(&findByName(names, kind, toLower(trimmed(name)), std::identity()) - names.data());
}

/// Natural sort order: runs of digits compare as numbers and case is ignored, so "a2" comes before "A10".
bool naturalLess(std::string_view a, std::string_view b);

/// Letters, digits and underscores, and no digit first.
bool isIdentifier(std::string_view text);

/// A non-cryptographic hash as 16 hexadecimal digits, stable across builds.
std::string digestOf(std::string_view bytes);

/// A copy that lives as long as the program, for use where a string literal is expected. Thread-safe.
std::string_view interned(std::string_view name);

/// As in "1.5 MB".
std::string formatBytes(std::size_t bytes);

/// Parses "512M", "1.5 GB" or a plain count. K, M, G and T, with or without "iB", are powers of 1024, as in Slurm. "KB"
/// to "TB" are powers of 1000.
std::optional<std::size_t> parseBytes(std::string_view text);

/// An approximate duration, as in "40 s", "3 min" or "2 h 10 min".
std::string formatDuration(std::chrono::seconds wait);

} // namespace ocellus::inline base
