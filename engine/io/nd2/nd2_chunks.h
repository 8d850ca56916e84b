#pragma once

#include "engine/io/byte_reader.h"

#include <map>

namespace ocellus::io {

/// The index at the end of an ND2 file: where each named chunk starts.
struct Nd2ChunkMap {
    explicit Nd2ChunkMap(const platform::InputFile& file);

    std::map<int, std::uint64_t> frames; ///< By sequence number
    std::map<std::string, std::uint64_t, std::less<>> others;

    /// The data of the first of these chunks that the file has. Empty if it has none.
    std::string read(const platform::InputFile& file, std::initializer_list<std::string_view> names) const;
};

/// The data of the chunk that starts at `position`.
ByteRange nd2DataAt(const platform::InputFile& file, std::uint64_t position);

/// "it is an ND2 file with FEATURE...", and what to do.
Error unsupportedNd2(std::string_view feature);

} // namespace ocellus::io
