#include "app/cli/parsing.h"

#include "engine/base/text.h"

namespace ocellus::cli {

Error usageErrorFor(const CLI::App& program, const CLI::ParseError& error)
{
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    const std::vector<std::string> unknown = program.remaining(true);
    if (unknown.empty() || (!chosen.empty() && !unknown.front().starts_with("--")))
        return {ErrorKind::Usage, "{}. See --help.", error.what()};

    std::vector<std::string> names;
    if (chosen.empty()) {
        for (const CLI::App* command : program.get_subcommands({}))
            names.push_back(command->get_name());
    } else {
        for (const CLI::Option* option : chosen.front()->get_options(&CLI::Option::nonpositional))
            names.push_back(option->get_name());
    }
    return {ErrorKind::Usage, "There is no {} \"{}\". {}", chosen.empty() ? "command" : "option", unknown.front(),
            didYouMean(unknown.front(), std::vector<std::string_view>(names.begin(), names.end()))};
}

} // namespace ocellus::cli
