#pragma once

#include "engine/sandbox/accepted_kernels.h"
#include "ui/controllers/kernel_document.h"

#include <set>

namespace ocellus::controllers {

/// Decides which user kernels may run: those that the user chose, wrote or approved. It stores the checksum of each
/// saved version as accepted, so that neither the window nor the command line asks again.
class KernelTrust {
public:
    explicit KernelTrust(const KernelDocuments& documents) : documents_(documents) {}

    /// Allows the file, whatever its future content, until revokeAll().
    void allow(const std::string& path) { allowed_.insert(path); }

    /// Applies only while this window is open: its checksums are not stored as accepted.
    void setAllowlist(sandbox::KernelAllowlist allowlist) { allowlist_ = std::move(allowlist); }

    /// Call before loading steps that may be someone else's. Afterwards, only accepted checksums may run.
    void revokeAll() { allowed_.clear(); }

    /// Accepts the checksums of allowed files, and allows the files whose checksums are accepted.
    void update(const Pipeline& pipeline);

    bool needsApproval(const Step& step) const;

private:
    /// The checksum of the saved text. Empty if a file cannot be read.
    std::string checksumOf(const Step& step) const;

    const KernelDocuments& documents_;
    std::set<std::string> allowed_;
    sandbox::KernelAllowlist allowlist_;
};

} // namespace ocellus::controllers
