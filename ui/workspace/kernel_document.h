#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ocellus {

class SerialTaskQueue;

/// A kernel's file, and what has been typed into it since it was saved. That is kept aside too, to outlive a crash.
class KernelDocument {
public:
    /// `keeper` writes and removes the copy that is kept aside.
    KernelDocument(std::string path, SerialTaskQueue& autosaveQueue);

    const std::string& path() const { return path_; }
    const std::string& text() const { return draft_ ? *draft_ : saved_; }
    const std::string& savedText() const { return saved_; }
    bool hasDraft() const { return draft_.has_value(); }
    bool hasText() const { return draft_ || problem_.empty(); }

    /// Another editor has saved the file under the draft.
    bool hasConflict() const { return draft_ && hasConflict_; }

    /// Why the file cannot be read; empty if it can.
    const std::string& problem() const { return problem_; }

    void type(std::string text);
    void autosave();

    /// Throws if it cannot.
    void save();
    void discardDraft();

    /// More files whose change counts as its own, such as includes.
    void addWatchedFiles(const std::vector<std::string>& paths);

    /// Reads the file again if any has changed, and says whether one had. It asks the disk, since editors replace files
    /// in many ways, and network folders give no notice.
    bool refresh();

private:
    std::string autosavePath() const;
    void read();

    std::string path_;
    SerialTaskQueue& autosaveQueue_;
    std::string saved_;
    std::optional<std::string> draft_;
    std::string problem_;
    bool isAutosaved_ = false;
    bool hasConflict_ = false;
    std::map<std::string, std::string> versions_;
};

/// By their paths.
using KernelDocuments = std::map<std::string, KernelDocument>;

} // namespace ocellus
