#include "engine/sandbox/accepted_kernels.h"

#include "engine/base/error.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/kernel_text.h"

#include <algorithm>

extern "C" {
#include <libavutil/hash.h>
}

namespace ocellus::sandbox {
namespace {

void forEachEnabledKernel(const Pipeline& pipeline, const std::function<void(const Step&)>& visit)
{
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        const Step& step = pipeline[index];
        try {
            if (step.enabled && !ops::kernelPathOf(step).empty())
                visit(step);
        } catch (const Error& error) {
            throw error.inStep(index, step.operation->name);
        }
    }
}

} // namespace

std::string kernelChecksum(const KernelText& main, const Settings& settings)
{
    const std::string all =
        (settings[ops::kernelIsTrusted] ? "trusted\n" : "guarded\n") + KernelSource(main, settings).text();
    std::array<std::uint8_t, 2 * 32 + 1> hex{};
    AVHashContext* hash = nullptr;
    if (av_hash_alloc(&hash, "SHA256") < 0)
        throw std::bad_alloc();
    av_hash_init(hash);
    av_hash_update(hash, reinterpret_cast<const std::uint8_t*>(all.data()), all.size());
    av_hash_final_hex(hash, hex.data(), hex.size());
    av_hash_freep(&hash);
    return {hex.begin(), hex.end() - 1};
}

std::string kernelChecksum(const Step& step)
{
    const std::string path = ops::kernelPathOf(step);
    return kernelChecksum({path, readKernelText(path)}, step.settings);
}

std::vector<std::string> kernelChecksumsOf(const Pipeline& pipeline)
{
    std::vector<std::string> checksums;
    forEachEnabledKernel(pipeline, [&](const Step& step) { checksums.push_back(kernelChecksum(step)); });
    return checksums;
}

bool KernelAllowlist::covers(const std::string& checksum) const
{
    return all || std::ranges::count(checksums, checksum) > 0;
}

void checkKernelsMayRun(const Pipeline& pipeline, const KernelAllowlist& allowlist)
{
    forEachEnabledKernel(pipeline, [&](const Step& step) {
        const std::string checksum = kernelChecksum(step);
        if (allowlist.covers(checksum))
            return;
        throw Error(ErrorKind::Usage,
                    "\"{}\" came with a workspace or a pipeline, and you have not accepted this version of it. It is "
                    "code{}, and can do all that you can, so read it first.\n"
                    "  To accept it for good, open the file that it came with in the window.\n"
                    "  To allow it for one run, add --allow-checksum {}\n"
                    "  To allow any kernel for one run, add --allow-kernels",
                    ops::kernelPathOf(step),
                    step.settings[ops::kernelIsTrusted] ? " that asks to run with no guards" : "", checksum);
    });
}

} // namespace ocellus::sandbox
