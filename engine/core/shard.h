#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// One of several even stretches of a run's frames, counting from 0.
struct Shard {
    static constexpr int maxShards = 100'000;

    int index = 0;
    int count = 1;

    /// "I/N". Throws an Error that says what is wrong.
    static Shard parse(std::string_view text);

    /// Empty for some, if there are more shards than frames.
    FrameRange of(FrameRange whole) const;
};

/// What a shard's results say of the whole run, so that they can be joined with no other file at hand.
struct ShardInfo {
    Shard shard;
    std::string run; ///< The same for all parts of one run, and different for any other
    FrameRange whole;
    bool isCalibrated = false, isTimed = false; ///< Any of its sources

    FrameRange frames() const { return shard.of(whole); }
};

/// Shards in rising order, with neighbours joined, as in "0-2,7". Slurm reads that too.
std::string formatShardList(std::span<const int> indices);

} // namespace ocellus
