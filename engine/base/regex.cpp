#include "engine/base/regex.h"

#include <re2/re2.h>

namespace ocellus::inline base {

Regex::Regex(std::string_view pattern)
    : compiled_(std::make_shared<RE2>(re2::StringPiece(pattern.data(), pattern.size()), RE2::Latin1))
{
}

std::optional<Regex::Match> Regex::find(std::string_view text, std::size_t from) const
{
    const int count = 1 + compiled_->NumberOfCapturingGroups();
    std::vector<re2::StringPiece> groups(count);
    if (from > text.size() ||
        !compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, groups.data(), count))
        return std::nullopt;
    Match match;
    for (const re2::StringPiece& group : groups)
        match.emplace_back(group.data(), group.size());
    return match;
}

std::vector<Regex::Match> Regex::findAll(std::string_view text) const
{
    std::vector<Match> all;
    for (std::size_t from = 0; const std::optional<Match> match = find(text, from);) {
        from = match->front().data() - text.data() + std::max<std::size_t>(match->front().size(), 1);
        all.push_back(*match);
    }
    return all;
}

} // namespace ocellus::inline base
