#pragma once

#include "engine/base/task_queue.h"
#include "engine/data/camera_input.h"
#include "engine/io/inputs.h"
#include "ui/model/file_watcher.h"

namespace ocellus::model {

/// A source as the user specified it, with a unique ID.
struct SourceEntry {
    int id = 0;
    Input input;
    bool operator==(const SourceEntry&) const = default;
};

/// An image, video, folder or camera in the workspace. A file is still opening while it has neither `frames` nor a
/// `problem`. A camera has no `frames` until it has been started.
struct Source {
    SourceEntry entry;
    QString name;
    PlaneSelection planes; ///< The entry's selection, with the first series and time point where one must be chosen
    std::shared_ptr<io::Inputs> frames;
    QString problem;
    bool isMissing = false;
    /// The version of the file or folder just before it was opened. Unset while opening.
    std::optional<std::string> diskVersion;
    std::string framesVersion; ///< Covers only the files that hold frames. Empty if unknown.

    int id() const { return entry.id; }
    bool isCamera() const { return cameraIdOf(entry.input.path).has_value(); }
    Input input() const { return {entry.input.path, planes}; }

    /// An unreadable file still takes up one frame index.
    int frameCountInExports() const { return frames ? frames->frameCount() : 1; }
};

/// Keeps the workspace's sources open, and reopens them when they change on disk. Use it from the UI thread; files are
/// opened on workers.
class SourceList : public QObject {
    Q_OBJECT

public:
    SourceList();
    ~SourceList() override { closing_ = true; }

    const std::vector<Source>& all() const { return sources_; }
    std::vector<SourceEntry> entries() const;

    /// -1 if there is no such source.
    int rowOf(int id) const;

    /// Replaces the list. Unchanged sources stay open. One whose planes changed keeps its old frames until the new ones
    /// are ready.
    void assign(std::span<const SourceEntry> entries);

    /// The list does not open cameras. Only a camera's first frames cause opened().
    void setCameraFrames(int id, std::shared_ptr<io::Inputs> frames);

Q_SIGNALS:
    /// Also emitted if opening failed.
    void opened(int id);

    /// Emitted before opened() if the source's files changed on disk.
    void reloaded(int id);

private:
    enum class OpenReason { Added, Changed };

    void startOpening(const Source& source, OpenReason reason);
    void finishOpening(Source ready, OpenReason reason);
    void reloadIfChanged(const std::string& path, const std::string& version);

    std::vector<Source> sources_;
    std::atomic<bool> closing_ = false;
    FileWatcher watcher_;
    TaskQueue openers_{2};
};

} // namespace ocellus::model
