#include "engine/shards/submission.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/document/command.h"
#include "engine/document/shard_file.h"
#include "engine/ops/operation.h"
#include "engine/platform/environment.h"

#include <condition_variable>
#include <filesystem>
#include <fstream>

namespace ocellus::shards {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view shardScriptName = "shard.sh", mergeScriptName = "merge.sh", mergeLogName = "merge.log";

/// An empty file that the merge leaves when it has succeeded.
constexpr std::string_view mergedMark = "merged";

std::string logOf(int shard)
{
    return fmt::format("shard-{}.log", shard);
}

/// Assumes that the nodes share this machine's file system, as is usual on a cluster.
std::string ownProgram()
{
    return document::shellQuote(platform::programPath());
}

std::string scriptHead(std::string_view purpose)
{
    return fmt::format("#!/bin/sh\n# {} \"ocellus-cli submit\" writes this file.\ncd {} || exit\n", purpose,
                       document::shellQuote(absolutePath("")));
}

/// The user's options override `defaults` (job name and log), but not `fixed`, which the run depends on.
slurm::SbatchCall sbatchCall(std::vector<std::string> defaults, const slurm::Options& options,
                             const std::vector<std::string>& fixed)
{
    for (const std::vector<std::string>& words : {options.words(), {"--parsable"}, fixed})
        defaults.insert(defaults.end(), words.begin(), words.end());
    return {std::move(defaults), options.hiddenVariables()};
}

std::string commandLineOf(const slurm::SbatchCall& call)
{
    std::string line = call.hiddenVariables.empty() ? "" : "env ";
    for (const std::string& name : call.hiddenVariables)
        line += fmt::format("-u {} ", name);
    return line + "sbatch " + document::shellJoin(call.arguments);
}

void save(const std::string& path, std::string_view text)
{
    platform::StagedFile file(path);
    file.append(text);
    file.commit();
}

std::string lastErrorIn(const std::string& log)
{
    std::ifstream stream(log);
    std::string last = "it left no log";
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with("Error: ") || !last.starts_with("Error: "))
            last = line;
    }
    return last;
}

} // namespace

Submission::Submission(ShardedRun run, std::vector<std::string> runArguments, slurm::Options options)
    : run_(std::move(run)), runArguments_(std::move(runArguments)), options_(std::move(options))
{
    options_.checkArrayCovers(run_.shardCount());
}

bool Submission::hasMerge() const
{
    return !run_.mergeRequest().tables.framePaths().empty();
}

std::string Submission::inFolder(std::string_view name) const
{
    return joinPath(run_.folder(), std::string(name));
}

std::string Submission::shardScript() const
{
    return scriptHead("Runs one shard.") + fmt::format(R"sh(
# Slurm points the drivers at the GPUs that it gave. Where it gave none, it may hide none either.
[ -n "$SLURM_JOB_GPUS$SLURM_GPUS_ON_NODE$SLURM_SHARDS_ON_NODE" ] || export OCELLUS_GPUS=none
export POCL_MAX_PTHREAD_COUNT="${{POCL_MAX_PTHREAD_COUNT:-$SLURM_CPUS_ON_NODE}}"

exec {} run --shard "$SLURM_ARRAY_TASK_ID/{}" --parts {} \
    {}
)sh",
                                                       ownProgram(), run_.shardCount(),
                                                       document::shellQuote(run_.folder()),
                                                       document::shellJoin(runArguments_));
}

std::string Submission::mergeScript() const
{
    const MergeRequest merge = run_.mergeRequest();
    std::string script = scriptHead("Merges the shards.") + ownProgram() + " merge";
    for (const batch::Outputs::Table& table : batch::Outputs::allTables) {
        if (const std::string& path = merge.tables.*table.path; !path.empty())
            script += fmt::format(" {}={}", table.option, document::shellQuote(path));
    }
    script += fmt::format(" --csv-style {}", io::csvStyleNames.at(static_cast<std::size_t>(merge.csvStyle)));
    return script + fmt::format(" \\\n    {}/part-*.json || exit\n: >{}\n", document::shellQuote(run_.folder()),
                                document::shellQuote(inFolder(mergedMark)));
}

slurm::SbatchCall Submission::shardCall(std::span<const int> shards) const
{
    std::string array = "--array=" + formatShardList(shards);
    if (const std::optional<int> limit = options_.maxRunningTasks())
        array += fmt::format("%{}", *limit);
    return sbatchCall({"--job-name=ocellus", "--output=shard-%a.log"}, options_,
                      {"--chdir=" + run_.folder(), array, inFolder(shardScriptName)});
}

slurm::SbatchCall Submission::mergeCall(const slurm::Options& options, const std::string& arrayJob) const
{
    std::vector<std::string> fixed{"--chdir=" + run_.folder(), inFolder(mergeScriptName)};
    // With "afterany" the merge also runs after a failed shard, and reports it. With "afterok" it would wait for ever.
    if (!arrayJob.empty())
        fixed.insert(fixed.begin(), "--dependency=afterany:" + arrayJob);
    return sbatchCall({"--job-name=ocellus-merge", fmt::format("--output={}", mergeLogName)}, options, fixed);
}

std::string Submission::describe() const
{
    const std::vector<int> missing = run_.missing();
    std::string text;
    if (!missing.empty())
        text += fmt::format("{}\n\n{}\n", commandLineOf(shardCall(missing)), shardScript());
    if (hasMerge())
        text += fmt::format("{}\n\n{}", commandLineOf(mergeCall(options_.withoutGpu(), missing.empty() ? "" : "JOB")),
                            mergeScript());
    return text;
}

void Submission::submit(const std::function<void(const std::string&, const std::string&)>& onJob) const
{
    run_.makeFolder();
    save(inFolder(shardScriptName), shardScript());
    slurm::SubmittedJob array;
    if (const std::vector<int> missing = run_.missing(); !missing.empty()) {
        array = slurm::submit(shardCall(missing));
        onJob(array.number, fmt::format("runs shard{} {} of {}", missing.size() > 1 ? "s" : "",
                                        formatShardList(missing), run_.shardCount()));
    }
    if (!hasMerge())
        return;
    save(inFolder(mergeScriptName), mergeScript());
    fs::remove(inFolder(mergedMark));
    // A job ID is valid only on its own cluster, and given several, sbatch might choose another for the merge.
    const slurm::Options options =
        options_.clusters() && !array.cluster.empty() ? options_.onCluster(array.cluster) : options_;
    std::string mergeJob;
    try {
        mergeJob = slurm::submit(mergeCall(options.withoutGpu(), array.number)).number;
    } catch (const Error&) {
        if (!options.asksForGpu())
            throw;
        mergeJob = slurm::submit(mergeCall(options, array.number)).number; // Some partitions take no job without a GPU.
    }
    onJob(mergeJob, "merges the parts");
}

bool Submission::wait(const std::stop_token& stop) const
{
    using namespace std::chrono_literals;
    // A busy Slurm controller may occasionally not answer, and should not be polled often.
    constexpr int maxFailures = 5;
    constexpr std::chrono::milliseconds longestPause = 30s;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    int failures = 0;
    for (std::chrono::milliseconds pause = 500ms; !stop.stop_requested();
         pause = std::min(pause * 6 / 5, longestPause)) {
        try {
            if (queuedJobs().empty())
                return true;
            failures = 0;
        } catch (const Error&) {
            if (++failures == maxFailures)
                throw;
        }
        std::condition_variable_any().wait_for(lock, stop, pause, [] { return false; });
    }
    return false;
}

void Submission::checkOutcome() const
{
    constexpr std::size_t maxListed = 5;
    if (const std::vector<int> missing = run_.missing(); !missing.empty()) {
        std::string causes;
        for (const int shard : std::span(missing).first(std::min(missing.size(), maxListed)))
            causes += fmt::format("\n  Shard {}: {}", shard, lastErrorIn(inFolder(logOf(shard))));
        throw Error(ErrorKind::File,
                    "Of {} shards, {} failed. The same command runs only those again. The logs are in \"{}\".{}",
                    run_.shardCount(), formatShardList(missing), run_.folder(), causes);
    }
    for (int shard = 0; !hasMerge() && shard < run_.shardCount(); ++shard) {
        const document::ShardFile part(ops::catalogue(), ShardedRun::partPath(run_.folder(), shard));
        if (part.frameCount() < part.label().frames().size())
            throw Error(ErrorKind::File, "Shard {} skipped frames. {}", shard, lastErrorIn(inFolder(logOf(shard))));
    }
    if (hasMerge() && !fs::exists(inFolder(mergedMark)))
        throw Error(ErrorKind::File, "The merge failed. {}", lastErrorIn(inFolder(mergeLogName)));
}

} // namespace ocellus::shards
