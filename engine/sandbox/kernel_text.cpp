#include "engine/sandbox/kernel_text.h"

#include "engine/cl/kernel_source.h"
#include "engine/core/files.h"
#include "engine/core/text.h"

#include <QRegularExpression>

#include <filesystem>

namespace ocellus {
namespace {

constexpr std::size_t longestSource = 4'000'000;
constexpr int deepestInclude = 32;
constexpr std::string_view generatorName = "ocellus/random.cl";

/// A path could hold anything, so the compiler knows each file by this.
std::string aliasOf(std::size_t file)
{
    return fmt::format("ocellus-source-{}.cl", file);
}

QRegularExpressionMatchIterator findAll(const QString& pattern, std::string_view text)
{
    return QRegularExpression(pattern, QRegularExpression::MultilineOption)
        .globalMatch(QString::fromUtf8(text.data(), std::ssize(text)));
}

QRegularExpressionMatch find(const QString& pattern, std::string_view text)
{
    const QRegularExpressionMatchIterator matches = findAll(pattern, text);
    return matches.hasNext() ? matches.peekNext() : QRegularExpressionMatch();
}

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

/// As FILE:LINE, by the #line directives above it.
std::string placeOfLine(std::string_view text, int number)
{
    std::string file = "<kernel>";
    int shift = 0;
    int passed = 0;
    for (const std::string_view line : split(text, '\n')) {
        if (++passed >= number)
            break;
        const auto directive =
            line.starts_with("#line ") ? find(R"re(^#line (\d+) "(.*)")re", line) : QRegularExpressionMatch();
        if (directive.hasMatch()) {
            file = directive.captured(2).toStdString();
            shift = directive.captured(1).toInt() - (passed + 1);
        }
    }
    return fmt::format("{}:{}", file, number + shift);
}

} // namespace

std::string readKernelText(const std::string& path)
{
    return whileReading(path, [&] {
        std::string text = decodeText(InputFile(path).all(longestSource));
        if (text.find('\0') != std::string::npos)
            throw Error(Fault::Usage, "a kernel must be text, in OpenCL C");
        return text;
    });
}

KernelSource::KernelSource(const KernelText& main, const Settings& settings)
{
    for (const auto& [name, value] : settings.given()) {
        if (name.starts_with(Setting::definePrefix))
            text_ += fmt::format("#define {} {}\n", name.substr(Setting::definePrefix.size()), formatValue(value));
    }
    append(main, 0);
}

void KernelSource::append(const KernelText& file, int depth)
{
    if (depth > deepestInclude || text_.size() + file.text.size() > longestSource)
        throw Error(Fault::Usage, "\"{}\" is too long with its includes: they may be {} deep, and {} in all",
                    files_.empty() ? file.path : files_.front(), deepestInclude, describeBytes(longestSource));
    const std::string alias = aliasOf(files_.size());
    files_.push_back(file.path);
    text_ += fmt::format("#line 1 \"{}\"\n", alias);
    int number = 0;
    bool isInComment = false;
    // Code that is copied from a web page comes with hard spaces.
    const std::string text = replaced(file.text, "\u00A0", " ");
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        const bool isDirective = !isInComment && trimmed(line).starts_with('#');
        isInComment = leavesCommentOpen(line, isInComment);
        const auto included =
            isDirective ? find(R"(^\s*#\s*include\s*["<]([^">]+)[">](.*))", line) : QRegularExpressionMatch();
        if (included.hasMatch()) {
            include(included.captured(1).toStdString(), file.path, depth);
            text_ += fmt::format("#line {} \"{}\"\n{}\n", number, alias, included.captured(2).toStdString());
        } else if (isDirective && find(R"(^\s*#\s*pragma\s+once\b)", line).hasMatch()) {
            onlyOnce_.push_back(file.path);
            text_ += '\n';
        } else {
            text_.append(line).append("\n");
        }
    }
}

void KernelSource::include(std::string_view name, const std::string& from, int depth)
{
    const std::string path =
        name == generatorName
            ? std::string(name)
            : (std::filesystem::path(from).parent_path() / replaced(name, "\\", "/")).lexically_normal().string();
    if (std::ranges::count(onlyOnce_, path) > 0)
        return;
    if (name == generatorName) {
        text_ += kernelSource("common/random.cl");
        onlyOnce_.push_back(path);
    } else if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
        append({path, readKernelText(path)}, depth + 1);
    } else {
        // It may be in a branch that is not taken, which only the compiler can tell.
        text_ += fmt::format("#error there is no file \"{}\" to include\n", replaced(name, "\\", "/"));
    }
}

std::string KernelSource::withOwnPlaces(std::string_view log) const
{
    std::string mended;
    for (const std::string_view line : split(log, '\n')) {
        const QRegularExpressionMatch place = find(R"(^<kernel>:(\d+):)", line);
        if (place.hasMatch())
            mended.append(placeOfLine(text_, place.captured(1).toInt())).append(line.substr(place.capturedEnd(1)));
        else
            mended += line;
        mended += '\n';
    }
    return mended;
}

std::string KernelSource::readable(std::string_view log) const
{
    std::string text(trimmed(withOwnPlaces(log)));
    for (std::size_t file = 0; file < files_.size(); ++file)
        text = replaced(text, aliasOf(file), std::filesystem::path(files_[file]).filename().string());
    return text;
}

std::vector<BuildNote> KernelSource::notesIn(std::string_view log) const
{
    // Clang puts the severity after the place, and PoCL before it.
    const QString severity = R"((?:(?:fatal )?(error|warning|note): )?)";
    const QString pattern =
        "^" + severity + R"(\S*ocellus-source-(\d+)\.cl:(\d+):(\d+)(?: <[^>]*>)?: )" + severity + "(.*)";
    const std::string mended = withOwnPlaces(log);
    std::vector<BuildNote> notes;
    for (const std::string_view line : split(mended, '\n')) {
        const QRegularExpressionMatch match = find(pattern, line);
        if (!match.hasMatch() || match.captured(2).toULongLong() >= files_.size())
            continue;
        const QString word = match.captured(1) + match.captured(5);
        const auto lesser = word == "warning" ? BuildNote::Severity::Warning : BuildNote::Severity::Note;
        notes.push_back({word == "error" ? BuildNote::Severity::Error : lesser, files_[match.captured(2).toInt()],
                         match.captured(3).toInt(), match.captured(4).toInt(), match.captured(6).toStdString()});
    }
    return notes;
}

std::optional<ArgumentHint> KernelSource::hintFor(std::string_view argument) const
{
    const QRegularExpressionMatch match = find(
        QString(R"(//\h*%1\h*=\h*(\S+)\h*\(\h*(\S+)\h+to\h+([^\s)]+)\h*\))").arg(std::string(argument).c_str()), text_);
    const auto numberAt = [&](int group) { return parseNumber(match.captured(group).toStdString()); };
    if (!match.hasMatch() || !numberAt(1) || !numberAt(2) || !numberAt(3) || *numberAt(2) >= *numberAt(3))
        return std::nullopt;
    return ArgumentHint{*numberAt(1), {*numberAt(2), *numberAt(3)}};
}

std::vector<std::pair<std::string, std::string>> KernelSource::macros() const
{
    std::vector<std::pair<std::string, std::string>> all;
    for (const QRegularExpressionMatch& match :
         findAll(R"(^\h*#\h*ifndef\h+([A-Za-z_]\w*)\s+#\h*define\h+\1\h+(?!/)(\S.*))", text_))
        all.emplace_back(match.captured(1).toStdString(), match.captured(2).toStdString());
    return all;
}

std::string KernelSource::proposedSweeps() const
{
    std::string text;
    for (const QRegularExpressionMatch& match : findAll(R"(//\h*compare\h+(\w+=\S+)\h*$)", text_))
        text += (text.empty() ? "" : "; ") + match.captured(1).toStdString();
    return text;
}

std::string KernelSource::typeBehind(std::string name) const
{
    constexpr int longestChain = 8;
    for (int link = 0; link < longestChain && isIdentifier(name); ++link) {
        const QRegularExpressionMatch match =
            find(QString(R"(\btypedef\s+([\w ]+?)\s+%1\s*;)").arg(name.c_str()), text_);
        if (!match.hasMatch())
            break;
        name = match.captured(1).toStdString();
    }
    return name;
}

} // namespace ocellus
