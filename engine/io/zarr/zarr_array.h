#pragma once

#include "engine/io/zarr/zarr_layout.h"

namespace ocellus::io {

class ZarrChunkCache;

/// Reads planes of a Zarr array, decoding only the chunks that they touch. Thread-safe.
class ZarrArray {
public:
    explicit ZarrArray(std::string folder);

    const ZarrLayout& layout() const { return layout_; }

    /// The plane along the axes `y` and `x` through `position`, which is 0 on those two.
    Image readPlane(const ZarrIndex& position, std::size_t y, std::size_t x, const Allocator& allocate) const;

private:
    /// Null if the chunk was never written.
    std::shared_ptr<const std::string> readChunk(const ZarrIndex& chunk) const;
    std::optional<std::string> readEncodedChunk(const ZarrIndex& chunk) const;

    std::string folder_;
    ZarrLayout layout_;
    std::uint64_t id_; ///< Tells its chunks in the cache from those of an earlier array in the same folder
    std::shared_ptr<ZarrChunkCache> cache_;
};

} // namespace ocellus::io
