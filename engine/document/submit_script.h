#pragma once

#include "engine/document/document.h"

namespace ocellus {

struct ClusterRequest {
    int shards = 1;
    std::vector<std::string> sbatch;
    std::optional<std::size_t> memoryLimit; ///< For each task
    bool wantsSummary = false, wantsTracks = false;
    std::vector<std::string> kernelChecksums; ///< Of the accepted kernels, since the cluster has other preferences
};

/// Saves a shell script that hands the document to `ocellus-cli submit`, and beside it the workspace that it runs. The
/// two can be moved together. The tables are named after the script.
void saveSubmitScript(const Document& document, const ClusterRequest& request, const std::string& path);

} // namespace ocellus
