#pragma once

#include "engine/sandbox/accepted_kernels.h"
#include "ui/workspace/kernel_document.h"

#include <set>

namespace ocellus {

/// Which kernels may run in the window: those that the person has chosen, written or let run. It accepts each saved
/// version of those, so that neither the window nor the command line asks again.
class KernelTrust {
public:
    explicit KernelTrust(const KernelDocuments& documents) : documents_(documents) {}

    /// Whatever the file comes to hold, until revokeAll().
    void allow(const std::string& path) { allowed_.insert(path); }

    /// For as long as this window is open. What it covers is not accepted for good.
    void setAllowlist(KernelAllowlist allowlist) { allowlist_ = std::move(allowlist); }

    /// For steps that may be someone else's. Only content that is remembered may then run.
    void revokeAll() { allowed_.clear(); }

    /// Remembers the content of the allowed files, and allows those whose content is remembered.
    void update(const Pipeline& pipeline);

    bool needsApproval(const Step& step) const;

private:
    /// Of the saved text. Empty if a file cannot be read.
    std::string checksumOf(const Step& step) const;

    const KernelDocuments& documents_;
    std::set<std::string> allowed_;
    KernelAllowlist allowlist_;
};

} // namespace ocellus
