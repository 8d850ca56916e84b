#include "engine/opencl/kernel_source.h"

#include "engine/base/embedded.h"
#include "engine/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace ocellus::opencl {
namespace {

/// Converts "NAME = VALUE;" to a #define.
std::string macroOf(std::string_view constant)
{
    const std::size_t equals = constant.find('=');
    return fmt::format("#define {} ((float)({}))", constant.substr(0, equals),
                       constant.substr(equals + 1, constant.find(';') - equals - 1));
}

void appendFile(std::string_view name, std::set<std::string_view>& seen, std::string& source)
{
    if (!seen.insert(name).second)
        return;
    const std::span<const EmbeddedFile> files = kernelFiles();
    const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
    if (file == files.end())
        throw std::logic_error(fmt::format("kernels/{} is not among the embedded files", name));

    constexpr std::string_view include = "#include \"kernels/";
    constexpr std::string_view constant = "CONSTANT ";
    source += fmt::format("#line 1 \"{}\"\n", name);
    int number = 0;
    for (const std::string_view line : split(file->text, '\n')) {
        ++number;
        if (line.starts_with(include)) {
            appendFile(line.substr(include.size(), line.rfind('"') - include.size()), seen, source);
            source += fmt::format("#line {} \"{}\"\n", number + 1, name);
        } else if (line.starts_with(constant)) {
            source.append(macroOf(line.substr(constant.size()))).append("\n");
        } else {
            source.append(line == "#pragma once" ? "" : line).append("\n");
        }
    }
}

} // namespace

std::string kernelSource(std::string_view file)
{
    std::set<std::string_view> seen;
    std::string source;
    appendFile(file, seen, source);
    return source;
}

const std::string& kernelSourcesDigest()
{
    static const std::string digest = [] {
        std::string all;
        for (const EmbeddedFile& file : kernelFiles())
            all += file.text;
        return digestOf(all);
    }();
    return digest;
}

} // namespace ocellus::opencl
