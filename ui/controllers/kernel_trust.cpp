#include "ui/controllers/kernel_trust.h"

#include "engine/base/error.h"
#include "engine/ops/user/kernel.h"
#include "ui/preferences/preferences.h"

namespace ocellus::controllers {

std::string KernelTrust::checksumOf(const Step& step) const
{
    const auto found = documents_.find(ops::kernelPathOf(step));
    if (found == documents_.end() || !found->second.problem().empty())
        return {};
    try {
        return sandbox::kernelChecksum({found->second.path(), found->second.savedText()}, step.settings);
    } catch (const Error&) {
        return {};
    }
}

void KernelTrust::update(const Pipeline& pipeline)
{
    std::set<std::string> accepted;
    std::set<std::string> unaccepted;
    for (const Step& step : pipeline) {
        const std::string path = ops::kernelPathOf(step);
        if (path.empty())
            continue;
        const std::string checksum = checksumOf(step);
        if (!allowed_.contains(path))
            (preferences::isKernelAccepted(checksum) ? accepted : unaccepted).insert(path);
        else if (!checksum.empty())
            preferences::acceptKernel(checksum);
    }
    // A file that is accepted in every step that uses it counts as the user's own, so later edits are allowed too.
    std::ranges::set_difference(accepted, unaccepted, std::inserter(allowed_, allowed_.end()));
}

bool KernelTrust::needsApproval(const Step& step) const
{
    const std::string path = ops::kernelPathOf(step);
    if (path.empty() || allowed_.contains(path))
        return false;
    const std::string checksum = checksumOf(step);
    return !allowlist_.covers(checksum) && !preferences::isKernelAccepted(checksum);
}

} // namespace ocellus::controllers
