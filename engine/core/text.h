#pragma once

#include "engine/core/error.h"

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus {

std::string_view trimmed(std::string_view text);

/// Lowers ASCII letters only.
std::string toLower(std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string joined(std::span<const std::string_view> parts, std::string_view separator);

/// A text file's bytes as UTF-8 with "\n" line ends, whether they came with a byte order mark, as UTF-16 or with
/// another system's line ends.
std::string decodeText(std::string_view bytes);

/// A finite number as people write it, in any locale: "1.5", "1,5", "+2", "−3", "1e-3" or "1/9".
std::optional<double> parseNumber(std::string_view text);

/// Whether its comma could as well group thousands, as in "1,000". parseNumber takes it for a decimal mark.
bool hasAmbiguousComma(std::string_view number);

/// What to say after an unknown `name`: the nearest of `known` if one is near, and else all of them.
std::string didYouMean(std::string_view name, std::span<const std::string_view> known);

/// The item whose name `nameOf` gives as `name`. Else throws "there is no KIND", with a suggestion.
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

/// The enumerator whose place among `names` that is, in any case and with any spaces round it. Else throws as
/// findByName.
template <typename Enum>
Enum parseEnum(std::span<const std::string_view> names, std::string_view kind, std::string_view name)
{
    return static_cast<Enum>(&findByName(names, kind, toLower(trimmed(name)), std::identity()) - names.data());
}

/// Whether `a` comes before `b` when runs of digits count as numbers and case is ignored: "a2" before "A10".
bool naturalLess(std::string_view a, std::string_view b);

/// Letters, digits and underscores, and no digit first.
bool isIdentifier(std::string_view text);

/// Sixteen hexadecimal digits that are the same in every build. They tell texts apart, but can be forged.
std::string digestOf(std::string_view bytes);

/// A copy that lasts as long as the program, for a name that goes where a literal is expected. For any thread.
std::string_view interned(std::string_view name);

/// As in "1.5 MB".
std::string formatBytes(std::size_t bytes);

/// "512M", "1.5 GB" or a plain count. K, M, G and T are powers of 1024, as Slurm has them, with or without "iB"; "KB"
/// to "TB" are powers of 1000.
std::optional<std::size_t> parseBytes(std::string_view text);

/// Roughly, as in "40 s", "3 min" or "2 h 10 min".
std::string formatDuration(std::chrono::seconds wait);

} // namespace ocellus
