#include "engine/io/nd2/nd2_value.h"

#include "engine/base/text.h"
#include "engine/io/byte_reader.h"
#include "engine/io/compression.h"

#include <pugixml.hpp>

#include <algorithm>
#include <limits>

namespace ocellus::io {
namespace {

enum class Nd2Type {
    Bool = 1,
    Int32 = 2,
    UInt32 = 3,
    Int64 = 4,
    UInt64 = 5,
    Double = 6,
    Pointer = 7,
    Text = 8,
    Bytes = 9,
    List = 11,
    Compressed = 76,
};

/// Removes the first `count` bytes from `bytes`, and returns them.
std::string_view takeBytes(std::string_view& bytes, std::uint64_t count)
{
    if (count > bytes.size())
        throw Error(ErrorKind::File, "its ND2 metadata is damaged");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

/// The bytes before the terminator.
std::size_t utf16Length(std::string_view bytes)
{
    std::size_t length = 0;
    while (length + 1 < bytes.size() && (bytes[length] != 0 || bytes[length + 1] != 0))
        length += 2;
    return length;
}

std::string fromUtf16(std::string_view bytes)
{
    return decodeText(std::string("\xFF\xFE").append(bytes.substr(0, utf16Length(bytes))));
}

/// Builds the tree, within limits on its depth and size.
class Nd2Parser {
public:
    /// An item is its type, the length of its name, the name, and the value.
    Nd2Value takeItem(std::string_view& bytes, int depth)
    {
        countNode(depth);
        const std::size_t sizeBefore = bytes.size();
        const auto type = static_cast<Nd2Type>(littleEndian(takeBytes(bytes, 1), 0, 1));
        const std::size_t nameLength = littleEndian(takeBytes(bytes, 1), 0, 1);
        Nd2Value item{fromUtf16(takeBytes(bytes, 2 * nameLength))};
        if (type == Nd2Type::Text) {
            item.text = fromUtf16(takeBytes(bytes, utf16Length(bytes) + 2));
        } else if (type == Nd2Type::Bytes) {
            const std::uint64_t size = unsigned64At(takeBytes(bytes, 8), 0);
            item.text = takeBytes(bytes, size);
        } else if (type == Nd2Type::List) {
            const std::uint64_t count = littleEndian(takeBytes(bytes, 4), 0, 4);
            const std::uint64_t size = unsigned64At(takeBytes(bytes, 8), 0); // From the start of the item
            std::string_view content = takeBytes(bytes, size - (sizeBefore - bytes.size()));
            for (std::uint64_t i = 0; i < count && !content.empty(); ++i)
                item.children.push_back(takeItem(content, depth + 1));
            bytes.remove_prefix(std::min<std::uint64_t>(8 * count, bytes.size())); // The items' offsets
        } else {
            item.stored = takeNumber(type, bytes);
        }
        return item;
    }

    Nd2Value fromXml(pugi::xml_node element, int depth)
    {
        countNode(depth);
        Nd2Value item{.name = element.name(), .text = element.attribute("value").value()};
        for (const pugi::xml_node child : element.children())
            item.children.push_back(fromXml(child, depth + 1));
        return item;
    }

private:
    static double takeNumber(Nd2Type type, std::string_view& bytes)
    {
        switch (type) {
        case Nd2Type::Bool:
            return takeBytes(bytes, 1).front() != 0 ? 1 : 0;
        case Nd2Type::Int32:
            return static_cast<std::int32_t>(littleEndian(takeBytes(bytes, 4), 0, 4));
        case Nd2Type::UInt32:
            return littleEndian(takeBytes(bytes, 4), 0, 4);
        case Nd2Type::Int64:
            return static_cast<double>(static_cast<std::int64_t>(unsigned64At(takeBytes(bytes, 8), 0)));
        case Nd2Type::UInt64:
        case Nd2Type::Pointer:
            return static_cast<double>(unsigned64At(takeBytes(bytes, 8), 0));
        case Nd2Type::Double:
            return doubleAt(takeBytes(bytes, 8), 0);
        default:
            throw Error(ErrorKind::File, "its ND2 metadata has a value of unknown type {}", static_cast<int>(type));
        }
    }

    void countNode(int depth)
    {
        constexpr int maxDepth = 64;
        constexpr int maxNodes = 1 << 21;
        if (depth > maxDepth)
            throw Error(ErrorKind::File, "its ND2 metadata is nested more than {} deep", maxDepth);
        if (++nodes_ > maxNodes)
            throw Error(ErrorKind::File, "its ND2 metadata has more than {} values", maxNodes);
    }

    int nodes_ = 0;
};

} // namespace

Nd2Value Nd2Value::parse(std::string_view chunk)
{
    if (chunk.empty())
        return {};
    if (chunk.starts_with('<')) {
        chunk = chunk.substr(0, chunk.rfind('>') + 1);
        pugi::xml_document document;
        if (const pugi::xml_parse_result result = document.load_buffer(chunk.data(), chunk.size()); !result)
            throw Error(ErrorKind::File, "its ND2 metadata is damaged: {}", toLower(result.description()));
        return Nd2Parser().fromXml(document.document_element().first_child(), 0);
    }
    std::string inflated;
    if (static_cast<Nd2Type>(chunk.front()) == Nd2Type::Compressed) {
        constexpr std::size_t headerSize = 12;
        constexpr std::size_t maxSize = std::size_t{1} << 26;
        takeBytes(chunk, headerSize);
        chunk = inflated = decompress(Compression::Deflate, chunk, maxSize);
    }
    return Nd2Parser().takeItem(chunk, 0);
}

const Nd2Value& Nd2Value::operator[](std::string_view child) const
{
    static const Nd2Value none;
    const auto found = std::ranges::find(children, child, &Nd2Value::name);
    return found == children.end() ? none : *found;
}

double Nd2Value::number(double defaultValue) const
{
    if (text == "true" || text == "false")
        return text == "true" ? 1 : 0;
    return stored ? *stored : parseNumber(text).value_or(defaultValue);
}

int Nd2Value::count() const
{
    const double value = number();
    return value >= 0 && value <= std::numeric_limits<int>::max() ? static_cast<int>(value) : 0;
}

} // namespace ocellus::io
