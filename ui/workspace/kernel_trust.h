#pragma once

#include "engine/core/pipeline.h"
#include "ui/workspace/kernel_sheet.h"

#include <set>

namespace ocellus {

/// Which kernels may run: those that the person has chosen, written or let run. They are remembered by their content,
/// so that the person is asked only once.
class KernelTrust {
public:
    explicit KernelTrust(const KernelSheets& sheets) : sheets_(sheets) {}

    /// Whatever the file comes to hold, until doubtAll().
    void allow(const std::string& path) { allowed_.insert(path); }

    /// For steps that may be someone else's. Only content that is remembered may then run.
    void doubtAll() { allowed_.clear(); }

    /// Remembers the content of the allowed files, and allows those whose content is remembered.
    void review(const Pipeline& pipeline);

    bool holdsBack(const Step& step) const;

private:
    /// Of the saved text with its includes, the step's defines, and whether it is to run with no guards. Empty if a
    /// file cannot be read.
    std::string fingerprintOf(const Step& step) const;

    const KernelSheets& sheets_;
    std::set<std::string> allowed_;
};

} // namespace ocellus
