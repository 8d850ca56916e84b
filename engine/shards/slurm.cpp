#include "engine/shards/slurm.h"

#include "engine/core/text.h"

#include <QProcess>

#include <algorithm>
#include <csignal>

namespace ocellus::slurm {
namespace {

/// Without a person's filters for squeue, and without the GPUs of a job that this runs in, which a new job would
/// inherit.
QProcessEnvironment environmentForSlurm()
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys()) {
        if (name.startsWith("SQUEUE_"))
            environment.remove(name);
    }
    for (const char* name : {"SLURM_JOB_GPUS", "SLURM_GPUS_ON_NODE", "SLURM_SHARDS_ON_NODE"})
        environment.remove(name);
    return environment;
}

/// Returns its standard output.
std::string call(const char* program, std::span<const std::string> arguments)
{
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    QProcess process;
    process.setProcessEnvironment(environmentForSlurm());
    // This program blocks the signals that it waits for, and a child would inherit that.
    process.setChildProcessModifier([] {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
    });
    process.start(program, words, QIODevice::ReadOnly);
    if (!process.waitForStarted(-1))
        throw Error(Fault::File, "{} was not found. Submit on a machine that has Slurm, or see the job with --dry-run.",
                    program);
    process.waitForFinished(-1);
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        throw Error(Fault::File, "{} failed: {}", program, process.readAllStandardError().trimmed().toStdString());
    return process.readAllStandardOutput().toStdString();
}

bool isAboutGpus(const std::vector<std::string>& option)
{
    if (option.front().starts_with("--gres")) {
        const auto isNamed = [&](std::string_view kind) { return option.back().find(kind) != std::string::npos; };
        return option.front().starts_with("--gres-flags") ||
               std::ranges::any_of(std::array{"gpu", "shard", "mps"}, isNamed);
    }
    constexpr std::array starts{"--gpu", "-G", "--cpus-per-gpu", "--mem-per-gpu", "--ntasks-per-gpu"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return option.front().starts_with(start); });
}

} // namespace

std::string submit(std::span<const std::string> sbatchArguments)
{
    // A site's plug-ins may print before the number, and the cluster's name may follow it.
    const std::string answer = call("sbatch", sbatchArguments);
    const std::string_view number = split(split(trimmed(answer), '\n').back(), ';').front();
    if (number.empty() || number.find_first_not_of("0123456789") != std::string_view::npos)
        throw Error(Fault::File, "sbatch gave no job's number, but \"{:.200}\"", trimmed(answer));
    return std::string(number);
}

std::vector<std::string> jobsIn(const std::string& folder, const Options& options)
{
    std::vector<std::string> arguments = options.onlyClusters().words();
    arguments.insert(arguments.end(), {"--me", "--all", "--noheader", "--format=%F %Z"});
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

Options::Options(std::span<const std::string> words)
{
    for (const std::string& given : words) {
        const std::string word(trimmed(given));
        const std::size_t gap = word.find(' ');
        if (word.starts_with('-') && gap < word.find('='))
            options_.push_back({word.substr(0, gap), std::string(trimmed(word.substr(gap)))});
        else if (word.starts_with('-'))
            options_.push_back({word});
        else if (!options_.empty() && options_.back().size() == 1 &&
                 options_.back().front().find('=') == std::string::npos)
            options_.back().push_back(word);
        else
            throw Error(Fault::Usage, "--sbatch takes an option of sbatch, such as --time=30, and not \"{:.40}\"",
                        word);
    }
}

bool Options::asksForGpu() const
{
    return std::ranges::any_of(options_, isAboutGpus);
}

Options Options::withGpu() const
{
    // Of several --gres, sbatch takes only the last.
    Options more = *this;
    const auto last =
        std::find_if(more.options_.rbegin(), more.options_.rend(), [](const std::vector<std::string>& option) {
            return option.front() == "--gres" || option.front().starts_with("--gres=");
        });
    if (last == more.options_.rend())
        more.options_.push_back({"--gres=gpu:1"});
    else
        last->back() += ",gpu:1";
    return more;
}

Options Options::withoutGpu() const
{
    Options rest = *this;
    std::erase_if(rest.options_, isAboutGpus);
    return rest;
}

Options Options::onlyClusters() const
{
    Options kept = *this;
    std::erase_if(kept.options_, [](const std::vector<std::string>& option) {
        const std::string name = option.front().substr(0, option.front().find('='));
        return name != "--clusters" && name != "--cluster" && !name.starts_with("-M");
    });
    return kept;
}

std::vector<std::string> Options::words() const
{
    std::vector<std::string> all;
    for (const std::vector<std::string>& option : options_)
        all.insert(all.end(), option.begin(), option.end());
    return all;
}

} // namespace ocellus::slurm
