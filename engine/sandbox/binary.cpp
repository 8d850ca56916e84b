#include "engine/sandbox/binary.h"

#include "engine/base/text.h"

#include <array>
#include <cstring>

namespace ocellus::sandbox {
namespace {

// The start of ELF's two headers for 64 bits. Windows has no <elf.h>, but AMD and Intel use ELF there too.
struct ElfHeader {
    std::array<char, 16> identity;
    std::uint16_t type, machine;
    std::uint32_t version;
    std::uint64_t entry, segmentsOffset, sectionsOffset;
    std::uint32_t flags;
    std::uint16_t headerSize, segmentHeaderSize, segmentCount, sectionHeaderSize, sectionCount;
};

struct ElfSection {
    std::uint32_t name, type;
    std::uint64_t flags, address, offset, size;

    bool isLoadedAndReadOnly() const
    {
        constexpr std::uint32_t programBits = 1;
        constexpr std::uint64_t written = 1;
        constexpr std::uint64_t loaded = 2;
        return type == programBits && (flags & (loaded | written)) == loaded;
    }
};

constexpr std::string_view elf64Signature = "\177ELF\2";

template <typename Record>
std::optional<Record> recordAt(std::string_view bytes, std::uint64_t offset)
{
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Record))
        return std::nullopt;
    Record record;
    std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

/// The loaded, read-only sections of the ELF file at the start of `bytes`.
std::string codeOfElf(std::string_view bytes)
{
    const auto header = recordAt<ElfHeader>(bytes, 0);
    std::string code;
    for (std::size_t i = 0; header && i < header->sectionCount; ++i) {
        const auto section = recordAt<ElfSection>(bytes, header->sectionsOffset + i * header->sectionHeaderSize);
        if (section && section->isLoadedAndReadOnly() && section->offset <= bytes.size())
            code += bytes.substr(section->offset, section->size);
    }
    return code;
}

} // namespace

std::string assemblyOf(std::string_view binary)
{
    const std::string_view text = binary.substr(0, binary.find_last_not_of('\0') + 1);
    return text.find('\0') == std::string_view::npos ? std::string(text) : "";
}

std::string digestOfCode(std::string_view binary)
{
    if (binary.empty())
        return {};
    std::string code;
    const std::string assembly = assemblyOf(binary);
    for (const std::string_view line : split(assembly, '\n'))
        code += line.substr(0, line.find("//"));

    // AMD's and Intel's binaries are ELF files. PoCL's is an archive of them, each preceded by its path: a generic one
    // ("/0-0-0/"), and one for each work-group size that has ever run.
    const bool isArchive = binary.starts_with("poclbin");
    constexpr std::size_t longestPath = 256;
    for (std::size_t at = binary.find(elf64Signature); at != std::string_view::npos;
         at = binary.find(elf64Signature, at + 1)) {
        const std::size_t path = at - std::min(at, longestPath);
        if (!isArchive || binary.substr(path, at - path).find("/0-0-0/") != std::string_view::npos)
            code += codeOfElf(binary.substr(at));
    }
    return digestOf(code.empty() ? binary : code);
}

} // namespace ocellus::sandbox
