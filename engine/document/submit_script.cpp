#include "engine/document/submit_script.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/document/command.h"
#include "engine/document/workspace_file.h"
#include "engine/platform/files.h"

#include <filesystem>

namespace ocellus::document {

namespace fs = std::filesystem;

void saveSubmitScript(const Document& document, const ClusterRequest& request, const std::string& path)
{
    // Keep the script's extension in the name, so that it differs from the user's own workspace.
    const std::string workspace = path + std::string(workspaceExtension);
    // Braces in an output name would be expanded as placeholders.
    const std::string stem = "./" + replaced(platform::stemOf(path), "{", "(");

    std::vector<std::string> submit{"--shards", std::to_string(request.shards)};
    for (const std::string& word : request.sbatch)
        submit.push_back("--sbatch=" + word);
    std::vector<std::string> run{"--workspace", "./" + fileNameOf(workspace), "--results", stem + "-detections.csv"};
    if (request.wantsSummary)
        run.insert(run.end(), {"--summary", stem + "-summary.csv"});
    if (request.wantsTracks)
        run.insert(run.end(), {"--tracks", stem + "-tracks.csv"});
    for (const std::string& checksum : request.kernelChecksums)
        run.push_back("--allow-checksum=" + checksum);
    if (request.memoryLimit)
        run.insert(run.end(), {"--memory", fmt::format("{}K", *request.memoryLimit / 1024)});

    platform::StagedFile script(path);
    script.append(fmt::format(R"sh(#!/bin/sh
# Submits the workspace beside this file to Slurm. Run it again to retry failed shards.
# It takes --wait, --dry-run and more --sbatch options.
cd -- "$(dirname -- "$0")" || exit
exec ocellus-cli submit {} "$@" -- \
    {}
)sh",
                              shellJoin(submit), shellJoin(run)));
    std::error_code unsupported;
    fs::permissions(script.stagingPath(), fs::perms::owner_exec, fs::perm_options::add, unsupported);
    script.close();
    saveWorkspace(bundleManagedFiles(document, workspace), workspace);
    script.commit();
}

} // namespace ocellus::document
