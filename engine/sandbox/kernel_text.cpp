#include "engine/sandbox/kernel_text.h"

#include "engine/base/paths.h"
#include "engine/base/regex.h"
#include "engine/base/text.h"
#include "engine/opencl/kernel_source.h"
#include "engine/platform/files.h"

#include <filesystem>

namespace ocellus::sandbox {
namespace {

constexpr std::size_t maxSourceBytes = 4'000'000;
constexpr std::size_t maxIncludeDepth = 32;
constexpr std::string_view randomHeaderName = "ocellus/random.cl";

/// Whether a /* comment is open at the line's end.
bool leavesCommentOpen(std::string_view line, bool isOpen)
{
    for (std::size_t at = 0; at + 1 < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (!isOpen && pair == "//")
            break;
        if (pair == (isOpen ? "*/" : "/*")) {
            isOpen = !isOpen;
            ++at;
        }
    }
    return isOpen;
}

} // namespace

std::string readKernelText(const std::string& path)
{
    return platform::whileReading(path, [&] {
        std::string text = decodeText(platform::InputFile(path).all(maxSourceBytes));
        if (text.find('\0') != std::string::npos)
            throw Error(ErrorKind::Usage, "a kernel must be text, in OpenCL C");
        return text;
    });
}

KernelSource::KernelSource(const KernelText& main, const Settings& settings)
{
    for (const auto& [name, value] : settings.given()) {
        if (name.starts_with(Setting::definePrefix))
            text_ += fmt::format("#define {} {}\n", name.substr(Setting::definePrefix.size()), formatValue(value));
    }
    append(main);
}

void KernelSource::append(const KernelText& file)
{
    if (open_.size() > maxIncludeDepth || text_.size() + file.text.size() > maxSourceBytes)
        throw Error(ErrorKind::Usage, "\"{}\" is too long with its includes: they may be {} deep, and {} in all",
                    files_.empty() ? file.path : files_.front(), maxIncludeDepth, formatBytes(maxSourceBytes));
    const std::string alias = aliasOf(files_.size());
    files_.push_back(file.path);
    open_.push_back(file.path);
    text_ += fmt::format("#line 1 \"{}\"\n", alias);
    static const Regex includeDirective(R"(^\s*#\s*include\s*["<]([^">]+)[">](.*))");
    static const Regex pragmaOnce(R"(^\s*#\s*pragma\s+once\b)");
    int number = 0;
    bool isInComment = false;
    // Code copied from a web page often contains non-breaking spaces.
    const std::string text = replaced(file.text, "\u00A0", " ");
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        const bool isDirective = !isInComment && trimmed(line).starts_with('#');
        isInComment = leavesCommentOpen(line, isInComment);
        if (const auto included = isDirective ? includeDirective.find(line) : std::nullopt) {
            include(included->at(1), file.path);
            text_ += fmt::format("#line {} \"{}\"\n{}\n", number, alias, included->at(2));
        } else if (isDirective && pragmaOnce.find(line)) {
            onlyOnce_.push_back(file.path);
            text_ += '\n';
        } else {
            text_.append(line).append("\n");
        }
    }
    open_.pop_back();
}

void KernelSource::include(std::string_view name, const std::string& from)
{
    const std::string path =
        name == randomHeaderName ? std::string(name) : normalPath(joinPath(folderOf(from), replaced(name, "\\", "/")));
    // Skip recursive includes: the file either has an include guard or would recurse for ever.
    if (std::ranges::count(onlyOnce_, path) > 0 || std::ranges::count(open_, path) > 0)
        return;
    if (name == randomHeaderName) {
        text_ += opencl::kernelSource("common/random.cl");
        onlyOnce_.push_back(path);
    } else if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
        append({path, readKernelText(path)});
    } else {
        // The #include may be in an inactive #if branch, which only the compiler can tell.
        text_ += fmt::format("#error there is no file \"{}\" to include\n", replaced(name, "\\", "/"));
    }
}

std::string KernelSource::aliasOf(std::size_t file)
{
    return fmt::format("ocellus-source-{}.cl", file);
}

std::optional<ArgumentHint> KernelSource::hintFor(std::string_view argument) const
{
    const std::optional<Regex::Match> match =
        Regex(
            fmt::format(R"(//[ \t]*{}[ \t]*=[ \t]*(\S+)[ \t]*\([ \t]*(\S+)[ \t]+to[ \t]+([^\s)]+)[ \t]*\))", argument))
            .find(text_);
    const auto numberAt = [&](int group) { return parseNumber(match->at(group)); };
    if (!match || !numberAt(1) || !numberAt(2) || !numberAt(3) || *numberAt(2) >= *numberAt(3))
        return std::nullopt;
    return ArgumentHint{*numberAt(1), {*numberAt(2), *numberAt(3)}};
}

std::vector<std::pair<std::string, std::string>> KernelSource::macros() const
{
    std::vector<std::pair<std::string, std::string>> all;
    static const Regex guardedDefine(
        R"((?m)^[ \t]*#[ \t]*ifndef[ \t]+([A-Za-z_]\w*)\s+#[ \t]*define[ \t]+(\w+)[ \t]+([^/\s].*))");
    for (const Regex::Match& match : guardedDefine.findAll(text_)) {
        if (match[1] == match[2])
            all.emplace_back(match[1], match[3]);
    }
    return all;
}

std::string KernelSource::proposedSweeps() const
{
    std::string text;
    for (const Regex::Match& match : Regex(R"((?m)//[ \t]*compare[ \t]+(\w+=\S+)[ \t]*$)").findAll(text_))
        text.append(text.empty() ? "" : "; ").append(match[1]);
    return text;
}

std::string KernelSource::resolveTypedef(std::string name) const
{
    constexpr int maxChainLength = 8;
    for (int link = 0; link < maxChainLength && isIdentifier(name); ++link) {
        const std::optional<Regex::Match> match =
            Regex(fmt::format(R"(\btypedef\s+([\w ]+?)\s+{}\s*;)", name)).find(text_);
        if (!match)
            break;
        name = match->at(1);
    }
    return name;
}

} // namespace ocellus::sandbox
