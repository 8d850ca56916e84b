#include "engine/sandbox/build_log.h"

#include "engine/base/text.h"
#include "engine/sandbox/kernel_text.h"

#include <QRegularExpression>

#include <filesystem>

namespace ocellus::sandbox {
namespace {

QRegularExpressionMatch matchLine(const QString& pattern, std::string_view line)
{
    return QRegularExpression(pattern).match(QString::fromUtf8(line.data(), std::ssize(line)));
}

/// Maps a line of the expanded text to FILE:LINE, using the #line directives above it.
std::string locationOfLine(std::string_view text, int number)
{
    std::string file = "<kernel>";
    int shift = 0;
    int passed = 0;
    for (const std::string_view line : split(text, '\n')) {
        if (++passed >= number)
            break;
        const auto directive =
            line.starts_with("#line ") ? matchLine(R"re(^#line (\d+) "(.*)")re", line) : QRegularExpressionMatch();
        if (directive.hasMatch()) {
            file = directive.captured(2).toStdString();
            shift = directive.captured(1).toInt() - (passed + 1);
        }
    }
    return fmt::format("{}:{}", file, number + shift);
}

/// NVIDIA's compiler ignores #line, and counts the lines of the whole text.
std::string withOriginalLocations(std::string_view log, const KernelSource& source)
{
    std::string mapped;
    for (const std::string_view line : split(log, '\n')) {
        const QRegularExpressionMatch location = matchLine(R"(^<kernel>:(\d+):)", line);
        if (location.hasMatch())
            mapped.append(locationOfLine(source.text(), location.captured(1).toInt()))
                .append(line.substr(location.capturedEnd(1)));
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
        text = replaced(text, KernelSource::aliasOf(file),
                        std::filesystem::path(source.files()[file]).filename().string());
    return text;
}

std::vector<BuildDiagnostic> parseDiagnostics(std::string_view log, const KernelSource& source)
{
    // Clang puts the severity after the location, and PoCL before it.
    const QString severity = R"((?:(?:fatal )?(error|warning|note): )?)";
    const QString pattern =
        "^" + severity + R"(\S*ocellus-source-(\d+)\.cl:(\d+):(\d+)(?: <[^>]*>)?: )" + severity + "(.*)";
    const std::string mapped = withOriginalLocations(log, source);
    std::vector<BuildDiagnostic> diagnostics;
    for (const std::string_view line : split(mapped, '\n')) {
        const QRegularExpressionMatch match = matchLine(pattern, line);
        if (!match.hasMatch() || match.captured(2).toULongLong() >= source.files().size())
            continue;
        const QString word = match.captured(1) + match.captured(5);
        const auto lesser = word == "warning" ? BuildDiagnostic::Severity::Warning : BuildDiagnostic::Severity::Note;
        diagnostics.push_back({word == "error" ? BuildDiagnostic::Severity::Error : lesser,
                               source.files()[match.captured(2).toInt()], match.captured(3).toInt(),
                               match.captured(4).toInt(), match.captured(6).toStdString()});
    }
    return diagnostics;
}

} // namespace ocellus::sandbox
