#include "engine/data/shard.h"

#include "engine/base/text.h"

#include <charconv>

namespace ocellus::inline data {

Shard Shard::parse(std::string_view text)
{
    const auto numberOf = [](std::string_view part) {
        int number = -1;
        const char* end = part.data() + part.size();
        return std::from_chars(part.data(), end, number).ptr == end ? number : -1;
    };
    const std::vector<std::string_view> parts = split(text, '/');
    const Shard shard{numberOf(trimmed(parts.front())), numberOf(trimmed(parts.back()))};
    if (parts.size() != 2 || shard.index < 0 || shard.index >= shard.count || shard.count > maxShards)
        throw Error(ErrorKind::Usage, "--shard must be I/N, with I from 0 to N - 1 and N at most {}, not \"{:.40}\"",
                    maxShards, text);
    return shard;
}

FrameRange Shard::of(FrameRange whole) const
{
    const auto start = [&](std::int64_t shard) { return whole.begin + static_cast<int>(shard * whole.size() / count); };
    return {start(index), start(index + 1)};
}

std::string formatShardList(std::span<const int> indices)
{
    std::string text;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const bool follows = i > 0 && indices[i - 1] + 1 == indices[i];
        const bool isFollowed = i + 1 < indices.size() && indices[i] + 1 == indices[i + 1];
        if (!follows)
            text += fmt::format("{}{}", i > 0 ? "," : "", indices[i]);
        else if (!isFollowed)
            text += fmt::format("-{}", indices[i]);
    }
    return text;
}

} // namespace ocellus::inline data
