#pragma once

#include "engine/base/text.h"
#include "engine/document/json_file.h"

#include <charconv>
#include <limits>

namespace ocellus::document {

constexpr Range anyFloat{std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max()};

/// Typed access to the members of one JSON object. A missing member gives its default, and an invalid one throws an
/// Error that names it.
class JsonReader {
public:
    static constexpr double largestNumber = 1e9;

    JsonReader(const Json& json, std::string_view name) : json_(json)
    {
        if (!json.is_object() && !json.is_null())
            throw Error(ErrorKind::Usage, "\"{}\" must be an object", name);
    }

    const Json& at(std::string_view key) const
    {
        static const Json none;
        const auto found = json_.find(std::string(key));
        return found == json_.end() ? none : *found;
    }

    bool has(std::string_view key) const { return !at(key).is_null(); }
    JsonReader child(std::string_view key) const { return {at(key), key}; }

    /// Empty if the member is missing.
    const Json& list(std::string_view key) const
    {
        if (has(key) && !at(key).is_array())
            throw Error(ErrorKind::Usage, "\"{}\" must be a list", key);
        return at(key);
    }

    std::string text(std::string_view key) const { return has(key) ? textOf(at(key)) : ""; }

    std::optional<double> number(std::string_view key, Range range = {-largestNumber, largestNumber}) const
    {
        const std::optional<double> value = parseNumber(text(key));
        if (has(key) && (!value || *value < range.min || *value > range.max))
            throw Error(ErrorKind::Usage, "\"{}\" must be a number from {} to {}", key, range.min, range.max);
        return value;
    }

    std::optional<int> count(std::string_view key) const
    {
        const std::optional<double> value = number(key, {0, largestNumber});
        if (value && *value != std::floor(*value))
            throw Error(ErrorKind::Usage, "\"{}\" must be a whole number", key);
        return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
    }

    bool flag(std::string_view key, bool defaultValue) const
    {
        if (has(key) && !at(key).is_boolean())
            throw Error(ErrorKind::Usage, "\"{}\" must be true or false", key);
        return has(key) ? at(key).get<bool>() : defaultValue;
    }

    template <typename Enum>
    Enum choice(std::string_view key, std::span<const std::string_view> names, Enum defaultValue) const
    {
        return has(key) ? parseEnum<Enum>(names, key, text(key)) : defaultValue;
    }

    std::uint32_t colour(std::string_view key, std::uint32_t colour) const
    {
        const std::string hex(trimmed(text(key)));
        const char* end = hex.data() + hex.size();
        if (has(key) && (hex.size() != 7 || hex[0] != '#' || std::from_chars(&hex[1], end, colour, 16).ptr != end))
            throw Error(ErrorKind::Usage, "\"{}\" must be a colour such as #e69f00", key);
        return colour;
    }

private:
    const Json& json_;
};

} // namespace ocellus::document
