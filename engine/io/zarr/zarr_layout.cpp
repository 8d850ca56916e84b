#include "engine/io/zarr/zarr_layout.h"

#include "engine/base/text.h"
#include "engine/io/zarr/zarr_json.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace ocellus::io {
namespace {

Error unsupportedZarr(std::string_view feature, std::string_view name)
{
    return {ErrorKind::File,
            "it is a Zarr array with the {} \"{:.40}\", which Ocellus does not read. Write it again with plain numbers "
            "and Blosc, zstd or gzip compression",
            feature, name};
}

Error malformedZarr(std::string_view field)
{
    return {ErrorKind::File, "its Zarr array has no valid \"{}\"", field};
}

/// A list of 2 to 8 sizes, or of exactly `count` if that is given.
ZarrIndex sizesIn(const ZarrJson& parent, std::string_view field, std::size_t count = 0)
{
    constexpr std::size_t maxAxes = 8;
    const ZarrJson& list = memberOf(parent, field);
    if (!list.is_array() || list.size() < 2 || list.size() > maxAxes || (count > 0 && list.size() != count))
        throw malformedZarr(field);
    ZarrIndex sizes;
    for (const ZarrJson& element : list) {
        const double size = jsonNumber(element, 0);
        if (size < 1 || size > std::numeric_limits<int>::max() || size != std::floor(size))
            throw malformedZarr(field);
        sizes.push_back(static_cast<std::int64_t>(size));
    }
    return sizes;
}

/// `name` is NumPy's, as in "uint16".
RawFormat zarrFormatNamed(std::string_view name, std::string_view stated)
{
    using enum RawFormat::Kind;
    for (const auto& [prefix, kind] : {std::pair("uint", Unsigned), {"int", Signed}, {"float", Float}}) {
        for (const int bits : {8, 16, 32, 64}) {
            if (const RawFormat format{kind, bits}; name == fmt::format("{}{}", prefix, bits) && format.isSupported())
                return format;
        }
    }
    if (name != "bool" && name != "bool8")
        throw unsupportedZarr("data type", stated);
    return {};
}

/// From a code such as "<u2".
RawFormat zarrFormatCoded(const std::string& code)
{
    static const std::map<char, std::string_view> kinds{{'u', "uint"}, {'i', "int"}, {'f', "float"}, {'b', "bool"}};
    if (code.size() != 3 || !kinds.contains(code[1]))
        throw unsupportedZarr("data type", code);
    RawFormat format = zarrFormatNamed(fmt::format("{}{}", kinds.at(code[1]), 8 * (code[2] - '0')), code);
    format.order = code[0] == '>' ? std::endian::big : std::endian::little;
    return format;
}

Compression zarrCompressionNamed(const std::string& stated)
{
    const std::string name = replaced(stated, "numcodecs.", "");
    if (name == "zlib" || name == "gzip")
        return Compression::Deflate;
    if (name != "blosc" && name != "zstd")
        throw unsupportedZarr("codec", stated);
    return name == "blosc" ? Compression::Blosc : Compression::Zstd;
}

double zarrFillValue(const ZarrJson& stated)
{
    const std::string text = jsonText(stated);
    if (text.ends_with("Infinity"))
        return text.starts_with('-') ? -INFINITY : INFINITY;
    if (!text.empty() && text != "NaN")
        throw unsupportedZarr("fill value", text);
    return text == "NaN" ? NAN : jsonNumber(stated, stated == true ? 1 : 0);
}

/// Empty unless each name is one of the five axes.
std::string initialsOf(const ZarrJson& names)
{
    std::string initials;
    for (const ZarrJson& element : names) {
        const std::string name = toLower(jsonText(element));
        if (name.size() != 1 && name != "time" && name != "channel")
            return {};
        initials += name.front();
    }
    return initials.find_first_not_of("tczyx") == std::string::npos ? initials : "";
}

/// The following readers also set `order`: the axes of a chunk, from the slowest to the fastest.
void readZarrVersion2(const ZarrJson& array, ZarrLayout& layout, ZarrIndex& order)
{
    layout.chunkShape = sizesIn(array, "chunks", layout.shape.size());
    layout.format = zarrFormatCoded(jsonText(memberOf(array, "dtype"), "structured"));
    if (const ZarrJson& compressor = memberOf(array, "compressor"); !compressor.is_null())
        layout.compression = zarrCompressionNamed(jsonText(memberOf(compressor, "id")));
    if (const ZarrJson& filters = memberOf(array, "filters"); !filters.empty())
        throw unsupportedZarr("filter", jsonText(memberOf(elementOf(filters, 0), "id")));
    const std::string stated = jsonText(memberOf(array, "order"));
    if (stated != "C" && stated != "F")
        throw malformedZarr("order");
    if (stated == "F")
        std::ranges::reverse(order);
    layout.keySeparator = jsonText(memberOf(array, "dimension_separator"), ".");
}

std::string codecNameOf(const ZarrJson& codec)
{
    return jsonText(memberOf(codec, "name"), jsonText(codec));
}

void transposeZarrAxes(const ZarrJson& stated, ZarrIndex& order)
{
    const ZarrIndex before = order;
    for (std::size_t axis = 0; axis < order.size(); ++axis) {
        const double from = jsonNumber(elementOf(stated, axis), -1);
        order[axis] = from >= 0 && from < std::ssize(order) ? before[static_cast<std::size_t>(from)] : -1;
    }
    if (!std::ranges::is_permutation(order, before))
        throw malformedZarr("order");
}

void readZarrCodecs(const ZarrJson& codecs, ZarrLayout& layout, ZarrIndex& order)
{
    if (!codecs.is_array() || codecs.empty())
        throw malformedZarr("codecs");
    for (const ZarrJson& codec : codecs) {
        const std::string name = codecNameOf(codec);
        const ZarrJson& configuration = memberOf(codec, "configuration");
        if (layout.hasChecksum || (layout.compression && name != "crc32c"))
            throw unsupportedZarr("further codec", name);
        if (name == "transpose")
            transposeZarrAxes(memberOf(configuration, "order"), order);
        else if (name == "bytes")
            layout.format.order = memberOf(configuration, "endian") == "big" ? std::endian::big : std::endian::little;
        else if (name == "crc32c")
            layout.hasChecksum = true;
        else
            layout.compression = zarrCompressionNamed(name);
    }
}

/// Replaces the layout's chunks, which are the shards, by the chunks inside them.
void readZarrSharding(const ZarrJson& configuration, ZarrLayout& layout)
{
    ZarrSharding sharding{layout.chunkShape, memberOf(configuration, "index_location") == "start"};
    layout.chunkShape = sizesIn(configuration, "chunk_shape", layout.shape.size());
    double chunks = 1;
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
        if (sharding.chunksPerShard[axis] % layout.chunkShape[axis] != 0)
            throw malformedZarr("chunk_shape");
        chunks *= static_cast<double>(sharding.chunksPerShard[axis] /= layout.chunkShape[axis]);
    }
    if (constexpr int max = 1 << 24; chunks > max)
        throw Error(ErrorKind::File, "its Zarr shards have more than {} chunks, which is the limit", max);
    for (const ZarrJson& codec : memberOf(configuration, "index_codecs")) {
        const std::string name = codecNameOf(codec);
        if (name != "crc32c" && (name != "bytes" || memberOf(memberOf(codec, "configuration"), "endian") == "big"))
            throw unsupportedZarr("index codec", name);
        sharding.hasIndexChecksum |= name == "crc32c";
    }
    layout.sharding = sharding;
}

void readZarrVersion3(const ZarrJson& array, ZarrLayout& layout, ZarrIndex& order)
{
    const ZarrJson& grid = memberOf(array, "chunk_grid");
    if (codecNameOf(grid) != "regular")
        throw unsupportedZarr("chunk grid", codecNameOf(grid));
    if (const ZarrJson& transformers = memberOf(array, "storage_transformers"); !transformers.empty())
        throw unsupportedZarr("storage transformer", codecNameOf(elementOf(transformers, 0)));
    layout.chunkShape = sizesIn(memberOf(grid, "configuration"), "chunk_shape", layout.shape.size());
    const std::string type = codecNameOf(memberOf(array, "data_type"));
    layout.format = zarrFormatNamed(type, type);
    layout.statedAxes = initialsOf(memberOf(array, "dimension_names"));

    const ZarrJson& encoding = memberOf(array, "chunk_key_encoding");
    const bool isOldEncoding = codecNameOf(encoding) == "v2";
    if (!isOldEncoding && codecNameOf(encoding) != "default")
        throw unsupportedZarr("key encoding", codecNameOf(encoding));
    layout.keySeparator =
        jsonText(memberOf(memberOf(encoding, "configuration"), "separator"), isOldEncoding ? "." : "/");
    layout.keyPrefix = isOldEncoding ? "" : "c" + layout.keySeparator;

    const ZarrJson& codecs = memberOf(array, "codecs");
    const bool isSharded = codecs.size() == 1 && codecNameOf(elementOf(codecs, 0)) == "sharding_indexed";
    const ZarrJson& sharding = memberOf(elementOf(codecs, 0), "configuration");
    if (isSharded)
        readZarrSharding(sharding, layout);
    readZarrCodecs(isSharded ? memberOf(sharding, "codecs") : codecs, layout, order);
}

} // namespace

ZarrLayout::ZarrLayout(const std::string& folder)
{
    const ZarrJson version3 = readZarrJson(folder, "zarr.json");
    const ZarrJson array = version3.is_null() ? readZarrJson(folder, ".zarray") : version3;
    if (array.is_null())
        throw Error(ErrorKind::File, "its Zarr array \"{}\" is missing", folder);
    shape = sizesIn(array, "shape");
    fillValue = zarrFillValue(memberOf(array, "fill_value"));
    ZarrIndex order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    if (version3.is_null()) {
        readZarrVersion2(array, *this, order);
        statedAxes = initialsOf(memberOf(readZarrJson(folder, ".zattrs"), "_ARRAY_DIMENSIONS"));
    } else {
        readZarrVersion3(array, *this, order);
    }
    if (keySeparator != "." && keySeparator != "/")
        throw malformedZarr("separator");

    constexpr std::int64_t maxChunkBytes = 500'000'000;
    const int sampleBytes = format.bits / 8;
    strides.resize(shape.size());
    std::int64_t samples = 1;
    std::ranges::reverse(order);
    for (const std::int64_t axis : order) {
        strides[axis] = samples;
        samples *= chunkShape[axis];
        if (samples > maxChunkBytes / sampleBytes)
            throw Error(ErrorKind::File, "its Zarr chunks have more than {}, which is the limit",
                        formatBytes(maxChunkBytes));
    }
    chunkBytes = samples * sampleBytes;
}

std::string ZarrLayout::keyOf(const ZarrIndex& position) const
{
    return fmt::format("{}{}", keyPrefix, fmt::join(position, keySeparator));
}

} // namespace ocellus::io
