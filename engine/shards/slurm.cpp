#include "engine/shards/slurm.h"

#include "engine/base/text.h"
#include "engine/platform/environment.h"
#include "engine/platform/process.h"

#include <algorithm>

namespace ocellus::shards::slurm {
namespace {

/// Removes the user's squeue filters, and the GPU variables of an enclosing job, which a new job would inherit.
std::map<std::string, std::string> environmentForSlurm(std::span<const std::string> hiddenVariables)
{
    std::map<std::string, std::string> environment = platform::environmentVariables();
    std::erase_if(environment, [](const auto& variable) { return variable.first.starts_with("SQUEUE_"); });
    for (const char* name : {"SLURM_JOB_GPUS", "SLURM_GPUS_ON_NODE", "SLURM_SHARDS_ON_NODE"})
        environment.erase(name);
    for (const std::string& name : hiddenVariables)
        environment.erase(name);
    return environment;
}

/// Runs the program and returns its standard output.
std::string call(const char* program, std::span<const std::string> arguments,
                 std::span<const std::string> hiddenVariables = {})
{
    const auto result = platform::runSlurmProgram(program, arguments, environmentForSlurm(hiddenVariables));
    if (!result)
        throw Error(ErrorKind::File,
                    "{} was not found. Submit on a machine that has Slurm, or see the job with --dry-run.", program);
    if (!result->succeeded)
        throw Error(ErrorKind::File, "{} failed: {}", program, trimmed(result->errors));
    return result->output;
}

} // namespace

SubmittedJob submit(const SbatchCall& sbatch)
{
    // A site's plug-ins may print before the number, and the cluster's name may follow it.
    const std::string answer = call("sbatch", sbatch.arguments, sbatch.hiddenVariables);
    const std::vector<std::string_view> fields = split(split(trimmed(answer), '\n').back(), ';');
    const std::string_view number = fields.front();
    if (number.empty() || number.find_first_not_of("0123456789") != std::string_view::npos)
        throw Error(ErrorKind::File, "sbatch returned no job ID, but \"{:.200}\"", trimmed(answer));
    return {std::string(number), std::string(fields.size() > 1 ? fields[1] : "")};
}

std::vector<std::string> jobsIn(const std::string& folder, const Options& options)
{
    std::vector<std::string> arguments{"--me", "--all", "--noheader", "--format=%F %Z"};
    if (const std::optional<std::string> clusters = options.clusters())
        arguments.insert(arguments.begin(), {"-M", *clusters});
    const std::string listing = "\n" + call("squeue", arguments);
    const std::string ending = " " + folder + "\n";
    std::vector<std::string> numbers;
    for (std::size_t at = listing.find(ending); at != std::string::npos; at = listing.find(ending, at + 1)) {
        const std::size_t start = listing.rfind('\n', at) + 1;
        if (const std::string number = listing.substr(start, at - start); std::ranges::count(numbers, number) == 0)
            numbers.push_back(number);
    }
    return numbers;
}

} // namespace ocellus::shards::slurm
