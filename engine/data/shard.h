#pragma once

#include "engine/data/frame.h"

namespace ocellus::inline data {

/// One of `count` equal, contiguous parts of a run's frames, counting from 0.
struct Shard {
    static constexpr int maxShards = 100'000;

    int index = 0;
    int count = 1;

    /// Parses "I/N". Throws an Error that says what is wrong.
    static Shard parse(std::string_view text);

    /// This shard's frames. May be empty if there are more shards than frames.
    FrameRange of(FrameRange whole) const;
};

/// What a shard's results record about the whole run, so that shards can be merged without any other file.
struct ShardInfo {
    Shard shard;
    std::string run; ///< An ID shared by all shards of one run
    FrameRange whole;
    bool isCalibrated = false, isTimed = false; ///< True if any source of the run is

    FrameRange frames() const { return shard.of(whole); }
};

/// Formats ascending indices as ranges, as in "0-2,7", which Slurm also accepts.
std::string formatShardList(std::span<const int> indices);

} // namespace ocellus::inline data
