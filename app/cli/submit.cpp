#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "engine/base/text.h"
#include "engine/runtime/setting_file_cache.h"
#include "engine/shards/submission.h"

#include <fmt/ranges.h>

namespace ocellus::cli {
namespace {

void checkSuitsShards(const RunOptions& run)
{
    for (const auto& [option, isGiven] : {std::pair("--shard", !run.shard.empty()),
                                          {"--resume", run.resumes},
                                          {"--save-workspace", !run.savedWorkspace.empty()},
                                          {"--difference", !run.difference.empty()}}) {
        if (isGiven)
            throw Error(ErrorKind::Usage, "{} cannot be used with submit, since every shard would get it.", option);
    }
    run.memoryLimit();
}

shards::slurm::Options sbatchOptionsOf(const SubmitOptions& options, Console& console)
{
    shards::slurm::Options given(options.sbatch);
    const std::string device = toLower(trimmed(options.run.device));
    if (given.asksForGpu() || device == "cpu")
        return given;
    if (options.run.requiresGpu || device == "gpu")
        return given.withGpu();
    console.warn(
        "No GPU is requested from Slurm, so the shards will get none. Add --sbatch=--gres=gpu:1, or --device cpu.");
    return given;
}

} // namespace

void submit(const SubmitOptions& options, const std::stop_token& stop)
{
    checkSuitsShards(options.run);
    const batch::Batch batch = options.run.batchOf(options.run.document());
    batch::checkBatch(batch);
    runtime::SettingFileCache().withFilesRead(batch.pipeline); // So that no job waits in the queue only to fail
    Console console(options.run.quiet);
    shards::ShardedRun run(batch, std::min(options.shards, batch.frames.size()));
    const shards::slurm::Options sbatchOptions = sbatchOptionsOf(options, console);
    const shards::Submission submission(std::move(run), options.runArguments, sbatchOptions);
    if (options.isDryRun) {
        print(submission.describe());
        return;
    }

    if (const std::vector<std::string> jobs = submission.queuedJobs(); !jobs.empty()) {
        console.warn(fmt::format("This run is in the queue already, as {}, so nothing was submitted.",
                                 fmt::join(jobs, " and ")));
    } else {
        submission.submit([&](const std::string& job, const std::string& what) {
            print(job + "\n");
            console.info(fmt::format("Job {} {}.", job, what));
        });
    }
    console.info(fmt::format("The parts and the logs are in \"{}\".", submission.run().folder()));
    if (!options.waits && !sbatchOptions.waits())
        return;
    if (submission.wait(stop))
        submission.checkOutcome();
    else
        console.warn("The jobs keep running. Use scancel to end them.");
}

} // namespace ocellus::cli
