#pragma once

#include "engine/shards/sbatch_options.h"

// Slurm's own commands. Errors carry what they said.

namespace ocellus::slurm {

struct SbatchCall {
    std::vector<std::string> arguments;
    std::vector<std::string> hiddenVariables;
};

struct SubmittedJob {
    std::string number;
    std::string cluster; ///< Empty unless sbatch was asked to choose one
};

SubmittedJob submit(const SbatchCall& sbatch);

/// The numbers of this user's jobs that have that working folder and have not ended, on the clusters that `options`
/// name.
std::vector<std::string> jobsIn(const std::string& folder, const Options& options);

} // namespace ocellus::slurm
