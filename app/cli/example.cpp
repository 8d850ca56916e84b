#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "engine/document/pipeline_file.h"
#include "engine/lab/kernel_example.h"
#include "engine/sandbox/accepted_kernels.h"

#include <filesystem>

namespace ocellus::cli {

void example(const std::string& name, const std::string& folder)
{
    if (name.empty()) {
        for (const KernelExample& each : kernelExamples())
            print(fmt::format("{:<16}{}\n", each.name, each.summary));
        return;
    }
    const KernelExample& chosen = findKernelExample(name);
    const std::filesystem::path place = folder.empty() ? name : folder;
    std::error_code ignored;
    const bool keepsOlderSource = std::filesystem::exists(place / (name + ".cl"), ignored);
    const Step step = chosen.writeTo(place);
    // A file that was there already may be anyone's.
    if (!keepsOlderSource)
        acceptKernel(kernelChecksum(step));
    const std::filesystem::path pipeline = place / (name + ".json");
    if (!std::filesystem::exists(pipeline, ignored))
        savePipeline({step}, pipeline);
    Console().info(
        fmt::format("Run it on {} with --pipeline \"{}\".",
                    chosen.input.empty() ? "any picture" : fmt::format("\"{}\"", (place / chosen.input).string()),
                    pipeline.string()));
}

} // namespace ocellus::cli
