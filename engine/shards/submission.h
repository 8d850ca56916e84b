#pragma once

#include "engine/shards/sharded_run.h"
#include "engine/shards/slurm.h"

namespace ocellus::shards {

/// Submits a ShardedRun to Slurm: a job array for the missing shards, and a merge job that depends on it. Their scripts
/// and logs are kept in the run's folder.
class Submission {
public:
    /// `runArguments` are the `ocellus-cli run` arguments that `run` was made from, relative to the current directory.
    Submission(ShardedRun run, std::vector<std::string> runArguments, slurm::Options options);

    const ShardedRun& run() const { return run_; }

    /// The scripts and sbatch calls that submit() would use, for a dry run.
    std::string describe() const;

    /// The IDs of this run's unfinished jobs.
    std::vector<std::string> queuedJobs() const { return slurm::jobsIn(run_.folder(), options_); }

    /// Calls `onJob` with each job's ID as it is submitted.
    void submit(const std::function<void(const std::string& job, const std::string& what)>& onJob) const;

    /// Blocks until all jobs have ended. Returns false if stopped, which leaves them running.
    bool wait(const std::stop_token& stop) const;

    /// Throws unless all shards and the merge succeeded. The message quotes the last error in each failed job's log.
    void checkOutcome() const;

private:
    bool hasMerge() const;
    std::string inFolder(std::string_view name) const;
    std::string shardScript() const;
    std::string mergeScript() const;
    slurm::SbatchCall shardCall(std::span<const int> shards) const;
    slurm::SbatchCall mergeCall(const slurm::Options& options, const std::string& arrayJob) const;

    ShardedRun run_;
    std::vector<std::string> runArguments_;
    slurm::Options options_;
};

} // namespace ocellus::shards
