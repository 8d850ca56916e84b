#include "app/options/man_page.h"

#include "engine/base/text.h"
#include "engine/base/version.h"

#include <CLI/CLI.hpp>

namespace ocellus::app {
namespace {

constexpr std::string_view exitCodes = R"(.SH EXIT STATUS
.TP
.B 0
Done
.TP
.B 1
An input cannot be read, or an output cannot be written
.TP
.B 2
Wrong usage or setting
.TP
.B 3
No OpenCL, no such device, or the device failed
.TP
.B 4
\-\-verify found a difference
)";

/// Escapes text so that roff takes no line for a request, and options can be copied from the page.
std::string asRoff(std::string_view text)
{
    return "\\&" + replaced(replaced(text, "\\", "\\e"), "-", "\\-");
}

std::string describe(const CLI::App& command)
{
    std::string text;
    for (const CLI::Option* option :
         command.get_options([](const CLI::Option* any) { return !any->get_group().empty(); })) {
        const std::string value = option->get_items_expected_max() > 0 ? option->get_type_name() : "";
        const std::string name = option->get_positional() ? "" : "\\fB" + asRoff(option->get_name()) + "\\fR ";
        text += fmt::format(".TP\n{}\\fI{}\\fR\n{}\n", name, asRoff(value), asRoff(option->get_description()));
    }
    return text + (command.get_footer().empty() ? "" : ".PP\n" + asRoff(command.get_footer()) + "\n");
}

std::string manPageOf(const CLI::App& program, const std::string& otherProgram)
{
    const std::vector<const CLI::App*> commands = program.get_subcommands({});
    const std::string name = replaced(program.get_name(), "-", "\\-");
    std::string page = fmt::format(".TH {0} 1 \"\" \"Ocellus {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n{3}"
                                   "[\\fIOPTION\\fR]... [\\fIINPUT\\fR]...\n.SH OPTIONS\n{4}",
                                   name, version(), program.get_description(),
                                   commands.empty() ? "" : "\\fICOMMAND\\fR ", describe(program));
    if (!commands.empty())
        page += ".SH COMMANDS\n";
    for (const CLI::App* command : commands)
        page +=
            fmt::format(".SS {}\n{}\n{}", command->get_name(), asRoff(command->get_description()), describe(*command));
    return page + fmt::format("{}.SH SEE ALSO\n.BR {} (1),\nand the manual in\n.IR share/doc/ocellus/docs .\n",
                              exitCodes, replaced(otherProgram, "-", "\\-"));
}

} // namespace

void declareManPage(CLI::App& program, std::string otherProgram)
{
    const auto print = [&program, other = std::move(otherProgram)] {
        std::fputs(manPageOf(program, other).c_str(), stdout);
        throw CLI::Success();
    };
    program.add_flag_callback("--man-page", print)->group("");
}

} // namespace ocellus::app
