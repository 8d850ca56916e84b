#include "engine/io/zarr/zarr_array.h"

#include "engine/base/paths.h"
#include "engine/io/byte_reader.h"
#include "engine/io/shared_instance.h"
#include "engine/platform/host_limits.h"

#include <boost/crc.hpp>

#include <atomic>
#include <cstring>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>

namespace ocellus::io {

/// Keeps the latest chunks that hold several planes, so that each plane does not decode them again. All open arrays
/// share it.
class ZarrChunkCache {
public:
    using Key = std::pair<std::uint64_t, ZarrIndex>;
    using Chunk = std::shared_ptr<const std::string>;

    Chunk find(const Key& key)
    {
        const std::scoped_lock lock(mutex_);
        const auto found = chunks_.find(key);
        return found == chunks_.end() ? nullptr : found->second;
    }

    void add(const Key& key, const Chunk& chunk)
    {
        const std::size_t maxBytes = std::min(platform::hostMemory().bytes / 8, std::size_t{1} << 30);
        const std::scoped_lock lock(mutex_);
        if (!chunks_.emplace(key, chunk).second)
            return;
        order_.push_back(key);
        for (bytes_ += chunk->size() + overhead; bytes_ > maxBytes; order_.pop_front())
            bytes_ -= chunks_.extract(order_.front()).mapped()->size() + overhead;
    }

private:
    static constexpr std::size_t overhead = 512;

    std::mutex mutex_;
    std::map<Key, Chunk> chunks_;
    std::deque<Key> order_;
    std::size_t bytes_ = 0;
};

namespace {

constexpr std::size_t zarrChecksumSize = 4;

std::uint64_t newZarrArrayId()
{
    static std::atomic<std::uint64_t> next = 0;
    return next++;
}

void removeZarrChecksum(std::string& bytes)
{
    requireBytes(zarrChecksumSize, bytes.size());
    const std::size_t size = bytes.size() - zarrChecksumSize;
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> castagnoli;
    castagnoli.process_bytes(bytes.data(), size);
    if (castagnoli.checksum() != littleEndian(bytes, size, zarrChecksumSize))
        throw Error(ErrorKind::File, "its checksum is wrong");
    bytes.resize(size);
}

/// A shard's index has an offset and a size for each chunk. None if the chunk was never written.
std::optional<ByteRange> findInShard(const platform::InputFile& shard, const ZarrSharding& sharding,
                                     const ZarrIndex& chunk)
{
    constexpr std::uint64_t entrySize = 16;
    std::uint64_t entry = 0;
    std::uint64_t entries = 1;
    for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
        entry = entry * sharding.chunksPerShard[axis] + chunk[axis] % sharding.chunksPerShard[axis];
        entries *= sharding.chunksPerShard[axis];
    }
    const std::uint64_t size = entries * entrySize + (sharding.hasIndexChecksum ? zarrChecksumSize : 0);
    requireBytes(size, shard.size());
    std::string index = readRange(shard, {sharding.isIndexFirst ? 0 : shard.size() - size, size});
    if (sharding.hasIndexChecksum)
        removeZarrChecksum(index);
    const ByteRange range{unsigned64At(index, entry * entrySize), unsigned64At(index, entry * entrySize + 8)};
    return range.offset == UINT64_MAX && range.size == UINT64_MAX ? std::nullopt : std::optional(range);
}

/// Copies `into.size()` samples that lie `step` apart, from sample `first` of the chunk on.
template <typename Sample>
void copyZarrRow(const std::string& chunk, const RawFormat& format, std::size_t first, std::size_t step,
                 std::span<Sample> into)
{
    if (format.isNative() && step == 1) {
        std::memcpy(into.data(), &chunk[first * sizeof(Sample)], into.size_bytes());
        return;
    }
    for (std::size_t i = 0; i < into.size(); ++i)
        into[i] =
            static_cast<Sample>(format.valueAt(reinterpret_cast<const std::byte*>(chunk.data()), first + i * step));
}

} // namespace

ZarrArray::ZarrArray(std::string folder)
    : folder_(std::move(folder)), layout_(folder_), id_(newZarrArrayId()), cache_(sharedInstance<ZarrChunkCache>())
{
}

Image ZarrArray::readPlane(const ZarrIndex& position, std::size_t y, std::size_t x, const Allocator& allocate) const
{
    const std::int64_t width = layout_.shape[x];
    const std::int64_t height = layout_.shape[y];
    const std::int64_t chunkWidth = layout_.chunkShape[x];
    const std::int64_t chunkHeight = layout_.chunkShape[y];
    Image image(checkedShape(width, height, 1), layout_.format.sampleType(), allocate);
    Image fill({1, 1}, SampleType::Float64);
    fill.samples<double>().front() = layout_.fillValue;
    fill = fill.as(image.type());

    ZarrIndex chunk = position;
    std::int64_t start = 0;
    for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
        chunk[axis] /= layout_.chunkShape[axis];
        start += position[axis] % layout_.chunkShape[axis] * layout_.strides[axis];
    }
    const bool hasOtherPlanes =
        std::cmp_greater(layout_.chunkBytes, chunkWidth * chunkHeight * layout_.format.bits / 8);
    const auto paste = [&]<typename Sample>(Sample) {
        std::shared_ptr<const std::string> bytes = hasOtherPlanes ? cache_->find({id_, chunk}) : nullptr;
        bytes = bytes ? bytes : readChunk(chunk);
        if (bytes && hasOtherPlanes)
            cache_->add({id_, chunk}, bytes);
        const std::int64_t left = chunk[x] * chunkWidth;
        const std::int64_t top = chunk[y] * chunkHeight;
        for (std::int64_t row = 0; row < std::min(chunkHeight, height - top); ++row) {
            const std::span<Sample> into =
                image.samples<Sample>().subspan((top + row) * width + left, std::min(chunkWidth, width - left));
            if (bytes)
                copyZarrRow(*bytes, layout_.format, start + row * layout_.strides[y], layout_.strides[x], into);
            else
                std::ranges::fill(into, fill.samples<Sample>().front());
        }
    };
    for (chunk[y] = 0; chunk[y] * chunkHeight < height; ++chunk[y]) {
        for (chunk[x] = 0; chunk[x] * chunkWidth < width; ++chunk[x])
            withSampleType(image.type(), paste);
    }
    return image;
}

std::shared_ptr<const std::string> ZarrArray::readChunk(const ZarrIndex& chunk) const
{
    try {
        std::optional<std::string> bytes = readEncodedChunk(chunk);
        if (!bytes)
            return nullptr;
        if (layout_.hasChecksum)
            removeZarrChecksum(*bytes);
        if (layout_.compression)
            bytes = decompress(*layout_.compression, *bytes, layout_.chunkBytes);
        if (bytes->size() != layout_.chunkBytes)
            throw Error(ErrorKind::File, "it has {} bytes instead of {}", bytes->size(), layout_.chunkBytes);
        return std::make_shared<std::string>(std::move(*bytes));
    } catch (const Error& error) {
        throw error.withContext(fmt::format("chunk {}", layout_.keyOf(chunk)));
    }
}

std::optional<std::string> ZarrArray::readEncodedChunk(const ZarrIndex& chunk) const
{
    namespace fs = std::filesystem;
    ZarrIndex stored = chunk;
    for (std::size_t axis = 0; layout_.sharding && axis < chunk.size(); ++axis)
        stored[axis] /= layout_.sharding->chunksPerShard[axis];
    const std::string path = joinPath(folder_, layout_.keyOf(stored));
    if (std::error_code error; fs::symlink_status(path, error).type() == fs::file_type::not_found) {
        if (!fs::exists(folder_, error))
            throw Error(ErrorKind::File, "its folder is gone");
        return std::nullopt;
    }
    const platform::InputFile file(path);
    const std::optional<ByteRange> range =
        layout_.sharding ? findInShard(file, *layout_.sharding, chunk) : ByteRange{0, file.size()};
    constexpr std::size_t maxOverhead = 1 << 16;
    if (range && range->size > 2 * layout_.chunkBytes + maxOverhead)
        throw Error(ErrorKind::File, "it has {} bytes instead of at most {}", range->size, layout_.chunkBytes);
    return range ? std::optional(readRange(file, *range)) : std::nullopt;
}

} // namespace ocellus::io
