#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "engine/base/paths.h"
#include "engine/diagnostics/lab/kernel_example.h"
#include "engine/document/pipeline_file.h"
#include "engine/sandbox/accepted_kernels.h"
#include "ui/preferences/preferences.h"

#include <filesystem>

namespace ocellus::cli {

void example(const std::string& name, const std::string& folder)
{
    if (name.empty()) {
        for (const lab::KernelExample& each : lab::kernelExamples())
            print(fmt::format("{:<16}{}\n", each.name, each.summary));
        return;
    }
    const lab::KernelExample& chosen = lab::findKernelExample(name);
    const std::string directory = folder.empty() ? name : folder;
    std::error_code ignored;
    const bool keepsOlderSource = std::filesystem::exists(joinPath(directory, name + ".cl"), ignored);
    const Step step = chosen.writeTo(directory);
    // Do not accept a file that already existed: it may come from anyone.
    if (!keepsOlderSource)
        preferences::acceptKernel(sandbox::kernelChecksum(step));
    const std::string pipeline = joinPath(directory, name + ".json");
    if (!std::filesystem::exists(pipeline, ignored))
        document::savePipeline({step}, pipeline);
    Console().info(fmt::format(
        "Run it on {} with --pipeline \"{}\".",
        chosen.input.empty() ? "any image" : fmt::format("\"{}\"", joinPath(directory, std::string(chosen.input))),
        pipeline));
}

} // namespace ocellus::cli
