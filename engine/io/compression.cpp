#include "engine/io/compression.h"

#include "engine/base/error.h"

#include <blosc.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <span>

namespace ocellus::io {
namespace {

Error damagedStream(std::string_view method)
{
    return {ErrorKind::File, "its {} data is damaged or cut short", method};
}

/// Collects a stream's output. It grows as the data arrives, so a false size in a header reserves no memory.
class BoundedOutput {
public:
    explicit BoundedOutput(std::size_t maxSize) : maxSize_(maxSize) {}

    std::span<char> freeSpace()
    {
        constexpr std::size_t minStep = 1 << 20;
        constexpr std::size_t maxStep = 1 << 30;
        // The extra byte shows whether the stream goes past the limit.
        if (used_ == bytes_.size())
            bytes_.resize(std::min(used_ + std::clamp(3 * used_, minStep, maxStep), maxSize_ + 1));
        return std::span(bytes_).subspan(used_);
    }

    void advance(std::size_t count)
    {
        used_ += count;
        if (used_ > maxSize_)
            throw Error(ErrorKind::File, "its compressed data expands to more than {} bytes", maxSize_);
    }

    std::string take()
    {
        bytes_.resize(used_);
        return std::move(bytes_);
    }

private:
    std::string bytes_;
    std::size_t maxSize_;
    std::size_t used_ = 0;
};

std::string decompressDeflate(std::string_view bytes, std::size_t maxSize)
{
    constexpr int eitherWrapper = MAX_WBITS + 32;
    z_stream stream{};
    if (inflateInit2(&stream, eitherWrapper) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<uInt>(bytes.size());
    BoundedOutput output(maxSize);
    for (int status = Z_OK; status != Z_STREAM_END;) {
        const std::span<char> space = output.freeSpace();
        stream.next_out = reinterpret_cast<Bytef*>(space.data());
        stream.avail_out = static_cast<uInt>(space.size());
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            throw damagedStream("Deflate");
        output.advance(space.size() - stream.avail_out);
    }
    return output.take();
}

std::string decompressZstd(std::string_view bytes, std::size_t maxSize)
{
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context)
        throw std::bad_alloc();
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    BoundedOutput output(maxSize);
    for (std::size_t pending = 1; pending != 0;) {
        const std::span<char> space = output.freeSpace();
        ZSTD_outBuffer filled{space.data(), space.size(), 0};
        pending = ZSTD_decompressStream(context.get(), &filled, &input);
        if (ZSTD_isError(pending) || (pending != 0 && input.pos == input.size && filled.pos < filled.size))
            throw damagedStream("zstd");
        output.advance(filled.pos);
    }
    return output.take();
}

std::string decompressBlosc(std::string_view bytes, std::size_t maxSize)
{
    std::size_t size = 0;
    if (blosc_cbuffer_validate(bytes.data(), bytes.size(), &size) != 0 || size > maxSize)
        throw damagedStream("Blosc");
    std::string plain(size, '\0');
    if (blosc_decompress_ctx(bytes.data(), plain.data(), size, 1) != std::ssize(plain))
        throw damagedStream("Blosc");
    return plain;
}

} // namespace

std::string decompress(Compression method, std::string_view bytes, std::size_t maxSize)
{
    if (method == Compression::Deflate)
        return decompressDeflate(bytes, maxSize);
    return method == Compression::Zstd ? decompressZstd(bytes, maxSize) : decompressBlosc(bytes, maxSize);
}

std::string compressWithBlosc(std::string_view bytes, std::size_t sampleSize)
{
    constexpr int level = 5;
    std::string packed(bytes.size() + BLOSC_MAX_OVERHEAD, '\0');
    const int size = blosc_compress_ctx(level, BLOSC_SHUFFLE, sampleSize, bytes.size(), bytes.data(), packed.data(),
                                        packed.size(), BLOSC_LZ4_COMPNAME, 0, 1);
    if (size <= 0)
        throw Error(ErrorKind::File, "Blosc failed with error {}", size);
    packed.resize(size);
    return packed;
}

} // namespace ocellus::io
