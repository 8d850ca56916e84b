#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ocellus::model {
class SerialTaskQueue;
}

namespace ocellus::controllers {

/// A user kernel's source file and its draft: the edited, unsaved text. The draft is autosaved to survive a crash.
class KernelDocument {
public:
    /// `autosaveQueue` writes and removes the autosave file.
    KernelDocument(std::string path, model::SerialTaskQueue& autosaveQueue);

    const std::string& path() const { return path_; }
    const std::string& text() const { return draft_ ? *draft_ : saved_; }
    const std::string& savedText() const { return saved_; }
    bool hasDraft() const { return draft_.has_value(); }
    bool hasText() const { return draft_ || problem_.empty(); }

    /// Whether another program changed the file while there was a draft.
    bool hasConflict() const { return draft_ && hasConflict_; }

    /// Why the file cannot be read; empty if it can.
    const std::string& problem() const { return problem_; }

    void setText(std::string text);
    void autosave();

    /// Throws on failure.
    void save();
    void discardDraft();

    /// Adds files, such as includes, whose changes count as changes to this kernel.
    void addWatchedFiles(const std::vector<std::string>& paths);

    /// Rereads the kernel and returns true if any watched file has changed. It polls, since editors replace files in
    /// many ways and network folders send no notifications.
    bool refresh();

private:
    std::string autosavePath() const;
    void read();

    std::string path_;
    model::SerialTaskQueue& autosaveQueue_;
    std::string saved_;
    std::optional<std::string> draft_;
    std::string problem_;
    bool isAutosaved_ = false;
    bool hasConflict_ = false;
    std::map<std::string, std::string> versions_;
};

/// Keyed by path.
using KernelDocuments = std::map<std::string, KernelDocument>;

} // namespace ocellus::controllers
