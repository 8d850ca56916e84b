#pragma once

#include "engine/data/image.h"

#include <bit>

namespace ocellus::io {

/// How a file encodes one sample.
struct RawFormat {
    enum class Kind { Unsigned, Signed, Float };

    Kind kind = Kind::Unsigned;
    int bits = 8; ///< Integers of other than 8, 16, 24, 32 or 64 bits are packed, highest bit first
    std::endian order = std::endian::native;

    bool isSupported() const;

    /// The smallest type that holds its values. A double holds a 64-bit integer exactly up to 2^53.
    SampleType sampleType() const;

    /// Whether the bytes can be used as sampleType() without conversion.
    bool isNative() const;

    /// Decodes sample `index` of the array at `bytes`.
    double valueAt(const std::byte* bytes, std::size_t index) const;
};

/// An image whose channel i is channel `order[i]` of the given one.
Image withChannels(const Image& image, std::span<const int> order, const Allocator& allocate = allocateOnHeap);

} // namespace ocellus::io
