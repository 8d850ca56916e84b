#pragma once

#include "engine/shards/sharded_run.h"
#include "engine/shards/slurm.h"

namespace ocellus {

/// A split run as Slurm jobs: an array of the shards that are missing, and a merge that waits for it. Their scripts and
/// logs are kept with the parts.
class Submission {
public:
    /// `runArguments` are those of the `ocellus-cli run` that the split run was made from, in the present folder.
    Submission(ShardedRun run, std::vector<std::string> runArguments, slurm::Options options);

    const ShardedRun& run() const { return run_; }

    /// The scripts and the calls that submit() would make.
    std::string describe() const;

    /// The numbers of its jobs that have not ended.
    std::vector<std::string> queuedJobs() const { return slurm::jobsIn(run_.folder(), options_); }

    /// Tells each job's number as it gets one.
    void submit(const std::function<void(const std::string& job, const std::string& what)>& onJob) const;

    /// Until none of its jobs is left. False if it was stopped, which leaves them running.
    bool wait(const std::stop_token& stop) const;

    /// Throws unless every shard and the merge succeeded, with the last words of those that did not.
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

} // namespace ocellus
