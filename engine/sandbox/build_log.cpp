#include "engine/sandbox/build_log.h"

#include "engine/base/paths.h"
#include "engine/base/regex.h"
#include "engine/base/text.h"
#include "engine/sandbox/kernel_text.h"

namespace ocellus::sandbox {
namespace {

int integerOf(std::string_view digits)
{
    return static_cast<int>(std::min(parseNumber(digits).value_or(0), 1e9));
}

/// Maps a line of the expanded text to FILE:LINE, using the #line directives above it.
std::string locationOfLine(std::string_view text, int number)
{
    static const Regex lineDirective(R"re(^#line (\d+) "(.*)")re");
    std::string_view file = "<kernel>";
    int shift = 0;
    int passed = 0;
    for (const std::string_view line : split(text, '\n')) {
        if (++passed >= number)
            break;
        if (const auto directive = lineDirective.find(line)) {
            file = directive->at(2);
            shift = integerOf(directive->at(1)) - (passed + 1);
        }
    }
    return fmt::format("{}:{}", file, number + shift);
}

/// NVIDIA's compiler ignores #line, and counts the lines of the whole text.
std::string withOriginalLocations(std::string_view log, const KernelSource& source)
{
    static const Regex expandedLocation(R"(^<kernel>:(\d+)(:.*))");
    std::string mapped;
    for (const std::string_view line : split(log, '\n')) {
        if (const auto location = expandedLocation.find(line))
            mapped.append(locationOfLine(source.text(), integerOf(location->at(1)))).append(location->at(2));
        else
            mapped += line;
        mapped += '\n';
    }
    return mapped;
}

} // namespace

std::string readableLog(std::string_view log, const KernelSource& source)
{
    std::string text(trimmed(withOriginalLocations(log, source)));
    for (std::size_t file = 0; file < source.files().size(); ++file)
        text = replaced(text, KernelSource::aliasOf(file), fileNameOf(source.files()[file]));
    return text;
}

std::vector<BuildDiagnostic> parseDiagnostics(std::string_view log, const KernelSource& source)
{
    // Clang puts the severity after the location, and PoCL before it.
    const std::string severity = R"((?:(?:fatal )?(error|warning|note): )?)";
    const Regex pattern("^" + severity + R"(\S*ocellus-source-(\d+)\.cl:(\d+):(\d+)(?: <[^>]*>)?: )" + severity +
                        "(.*)");
    const std::string mapped = withOriginalLocations(log, source);
    std::vector<BuildDiagnostic> diagnostics;
    for (const std::string_view line : split(mapped, '\n')) {
        const std::optional<Regex::Match> match = pattern.find(line);
        if (!match || integerOf(match->at(2)) >= std::ssize(source.files()))
            continue;
        const std::string_view word = match->at(1).empty() ? match->at(5) : match->at(1);
        const auto lesser = word == "warning" ? BuildDiagnostic::Severity::Warning : BuildDiagnostic::Severity::Note;
        diagnostics.push_back({word == "error" ? BuildDiagnostic::Severity::Error : lesser,
                               source.files()[integerOf(match->at(2))], integerOf(match->at(3)),
                               integerOf(match->at(4)), std::string(match->at(6))});
    }
    return diagnostics;
}

} // namespace ocellus::sandbox
