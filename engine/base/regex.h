#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace ocellus::inline base {

/// A regular expression in RE2's syntax, matched byte by byte. Unlike std::regex it takes linear time and no stack, so
/// it is safe on users' files.
class Regex {
public:
    /// The whole match, then each group, as views of the searched text. A group that did not take part is empty.
    using Match = std::vector<std::string_view>;

    explicit Regex(std::string_view pattern);

    std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
    std::vector<Match> findAll(std::string_view text) const;

private:
    std::shared_ptr<const re2::RE2> compiled_;
};

} // namespace ocellus::inline base
