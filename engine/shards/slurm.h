#pragma once

#include "engine/shards/sbatch_options.h"

// Wrappers for Slurm's sbatch and squeue. Errors include the command's error output.

namespace ocellus::shards::slurm {

/// The arguments of an sbatch call, and the environment variables to unset for it.
struct SbatchCall {
    std::vector<std::string> arguments;
    std::vector<std::string> hiddenVariables;
};

/// A job that Slurm has accepted.
struct SubmittedJob {
    std::string number;
    std::string cluster; ///< Empty unless sbatch was asked to choose one
};

SubmittedJob submit(const SbatchCall& sbatch);

/// The IDs of this user's unfinished jobs with that working directory, on the clusters that `options` name.
std::vector<std::string> jobsIn(const std::string& folder, const Options& options);

} // namespace ocellus::shards::slurm
