#include "engine/document/command.h"

#include "engine/core/files.h"
#include "engine/core/text.h"

#include <filesystem>

namespace ocellus {
namespace {

std::string asShellWord(const std::string& word)
{
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("-_./=+,").find(static_cast<char>(c)) != std::string_view::npos;
    };
    return std::ranges::all_of(word, isPlain) ? word : "'" + replaced(word, "'", R"('\'')") + "'";
}

/// So that the line works from any folder, and no name is taken for an option or for weights.
std::string wholePath(const std::string& path)
{
    return std::filesystem::absolute(path).lexically_normal();
}

} // namespace

std::string commandFor(const Input& input, const Pipeline& pipeline)
{
    std::string line = "ocellus-cli run " + asShellWord(wholePath(input.path));
    if (input.planes.channel)
        line += fmt::format(" --channel {}", *input.planes.channel);
    if (input.planes.time)
        line += fmt::format(" --time {}", *input.planes.time);
    if (!input.planes.axes.empty())
        line += " --axes " + asShellWord(input.planes.axes);

    bool detects = false;
    for (const Step& step : pipeline) {
        if (!step.enabled)
            continue;
        detects |= step.operation->role == OperationInfo::Role::Detector;
        line += fmt::format(" --step {}", step.operation->name);
        for (const Setting& setting : step.allSettings()) {
            const Value& value = step.settings.valueOf(setting);
            const auto* file = std::get_if<FileName>(&value);
            if (value != setting.fallback)
                line += " " + asShellWord(fmt::format("{}={}", setting.name,
                                                      file ? wholePath(file->path) : formatValue(value)));
        }
    }
    // Braces in an output's name would be filled in.
    const std::string stem = "./" + replaced(stemOf(input.path), "{", "(");
    return line + (detects ? " --results " + asShellWord(stem + "-findings.csv")
                           : " --out " + asShellWord(stem + "-filtered.tif"));
}

} // namespace ocellus
