#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ocellus {

class Chores;

/// A kernel's file, and what has been typed into it since it was saved. That is kept aside too, to outlive a crash.
class KernelSheet {
public:
    /// `keeper` writes and removes the copy that is kept aside.
    KernelSheet(std::string path, Chores& keeper);

    const std::string& path() const { return path_; }
    const std::string& text() const { return draft_ ? *draft_ : saved_; }
    const std::string& savedText() const { return saved_; }
    bool hasDraft() const { return draft_.has_value(); }
    bool hasText() const { return draft_ || problem_.empty(); }

    /// Another editor has saved the file under the draft.
    bool isOvertaken() const { return draft_ && isOvertaken_; }

    /// Why the file cannot be read; empty if it can.
    const std::string& problem() const { return problem_; }

    void type(std::string text);
    void keepDraftAside();

    /// Throws if it cannot.
    void save();
    void dropDraft();

    /// More files whose change counts as its own, such as includes.
    void watchToo(const std::vector<std::string>& paths);

    /// Reads the file again if any has changed, and says whether one had. It asks the disk, since editors replace files
    /// in many ways, and network folders give no notice.
    bool refresh();

private:
    std::string asidePath() const;
    void read();

    std::string path_;
    Chores& keeper_;
    std::string saved_;
    std::optional<std::string> draft_;
    std::string problem_;
    bool isDraftKept_ = false;
    bool isOvertaken_ = false;
    std::map<std::string, std::string> stamps_;
};

/// By their paths.
using KernelSheets = std::map<std::string, KernelSheet>;

} // namespace ocellus
