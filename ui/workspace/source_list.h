#pragma once

#include "engine/core/worker_pool.h"
#include "engine/io/inputs.h"
#include "ui/workspace/file_watcher.h"

namespace ocellus {

/// A source as the person gave it.
struct SourceEntry {
    int id = 0;
    Input input;
    bool operator==(const SourceEntry&) const = default;
};

/// A file or a folder in the list. It is being opened while it has neither frames nor a problem.
struct Source {
    SourceEntry entry;
    QString name;
    PlaneSelection planes; ///< Those of the entry, and the first of any that it leaves open
    std::shared_ptr<Inputs> frames;
    QString problem;
    bool isMissing = false;
    std::optional<std::string>
        diskVersion;           ///< Of its file or folder, just before it was opened. None while it is opened.
    std::string framesVersion; ///< Of only the files that hold its frames. Empty if that is not known.

    int id() const { return entry.id; }
    Input input() const { return {entry.input.path, planes}; }

    /// A file that cannot be read still takes up one frame number.
    int frameCountInExports() const { return frames ? frames->frameCount() : 1; }
};

/// Keeps sources open, and opens them again when they change on the disk. It belongs to the UI thread, and opens files
/// on workers.
class SourceList : public QObject {
    Q_OBJECT

public:
    SourceList();
    ~SourceList() override { closing_ = true; }

    const std::vector<Source>& all() const { return sources_; }
    std::vector<SourceEntry> entries() const;

    /// -1 if there is none.
    int rowOf(int id) const;

    /// Those that are unchanged stay open. One with other planes keeps its frames until the new ones are there.
    void assign(std::span<const SourceEntry> entries);

Q_SIGNALS:
    /// Or it failed to.
    void opened(int id);

    /// Comes before opened(), when its files have changed.
    void reloaded(int id);

private:
    enum class OpenReason { Added, Changed };

    void startOpening(const Source& source, OpenReason reason);
    void finishOpening(Source ready, OpenReason reason);
    void reloadIfChanged(const std::string& path, const std::string& version);

    std::vector<Source> sources_;
    std::atomic<bool> closing_ = false;
    FileWatcher watcher_;
    WorkerPool openers_{2};
};

} // namespace ocellus
