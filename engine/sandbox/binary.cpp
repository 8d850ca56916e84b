#include "engine/sandbox/binary.h"

#include "engine/base/text.h"

#include <elf.h>

#include <cstring>

namespace ocellus::sandbox {
namespace {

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
    const auto header = recordAt<Elf64_Ehdr>(bytes, 0);
    std::string code;
    for (std::size_t i = 0; header && header->e_ident[EI_CLASS] == ELFCLASS64 && i < header->e_shnum; ++i) {
        const auto section = recordAt<Elf64_Shdr>(bytes, header->e_shoff + i * sizeof(Elf64_Shdr));
        if (section && section->sh_type == SHT_PROGBITS && (section->sh_flags & (SHF_ALLOC | SHF_WRITE)) == SHF_ALLOC &&
            section->sh_offset <= bytes.size())
            code += bytes.substr(section->sh_offset, section->sh_size);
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
    for (std::size_t at = binary.find(ELFMAG); at != std::string_view::npos; at = binary.find(ELFMAG, at + 1)) {
        const std::size_t path = at - std::min(at, longestPath);
        if (!isArchive || binary.substr(path, at - path).find("/0-0-0/") != std::string_view::npos)
            code += codeOfElf(binary.substr(at));
    }
    return digestOf(code.empty() ? binary : code);
}

} // namespace ocellus::sandbox
