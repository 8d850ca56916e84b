#pragma once

#include "engine/document/document.h"

namespace ocellus::document {

/// Options for an exported Slurm job.
struct ClusterRequest {
    int shards = 1;
    std::vector<std::string> sbatch;
    std::optional<std::size_t> memoryLimit; ///< Per task
    bool wantsSummary = false, wantsTracks = false;
    /// Of the kernels the user accepted, since the cluster lacks the user's preferences.
    std::vector<std::string> kernelChecksums;
};

/// Saves a shell script that runs `ocellus-cli submit`, and next to it the workspace that it runs. The two can be moved
/// together. The output tables are named after the script.
void saveSubmitScript(const Document& document, const ClusterRequest& request, const std::string& path);

} // namespace ocellus::document
