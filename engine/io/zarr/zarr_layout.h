#pragma once

#include "engine/io/compression.h"
#include "engine/io/raw_samples.h"

#include <optional>
#include <vector>

namespace ocellus::io {

using ZarrIndex = std::vector<std::int64_t>; ///< A position or a size, with a number for each axis

/// How the chunks of a shard are found.
struct ZarrSharding {
    ZarrIndex chunksPerShard;
    bool isIndexFirst = false;
    bool hasIndexChecksum = false;
};

/// How an array of Zarr version 2 or 3 is stored.
struct ZarrLayout {
    /// Reads the array's metadata. Throws if it is malformed, or has a type or a codec that cannot be read.
    explicit ZarrLayout(const std::string& folder);

    /// The file of a chunk, or of a shard if there are shards, relative to the array's folder.
    std::string keyOf(const ZarrIndex& position) const;

    ZarrIndex shape, chunkShape;
    ZarrIndex strides; ///< Within a decoded chunk, in samples
    std::size_t chunkBytes = 0;
    std::string statedAxes; ///< The initials of the dimensions' names, if they have any
    RawFormat format;
    double fillValue = 0;
    std::optional<Compression> compression;
    bool hasChecksum = false; ///< A CRC-32C follows each chunk
    std::optional<ZarrSharding> sharding;
    std::string keyPrefix, keySeparator;
};

} // namespace ocellus::io
