#pragma once

#include <string>
#include <string_view>

namespace ocellus::io {

/// A general-purpose compression. Deflate is in a zlib or a gzip wrapper.
enum class Compression { Deflate, Zstd, Blosc };

/// Throws if the data is damaged, or would expand to more than `maxSize` bytes.
std::string decompress(Compression method, std::string_view bytes, std::size_t maxSize);

/// Blosc with LZ4, after shuffling the bytes of samples of that size.
std::string compressWithBlosc(std::string_view bytes, std::size_t sampleSize);

} // namespace ocellus::io
