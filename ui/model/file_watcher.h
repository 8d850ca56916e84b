#pragma once

#include "engine/base/task_queue.h"

#include <QTimer>

#include <string>

namespace ocellus::model {

/// Polls files and folders for changes on a worker thread. Notifications would not do: network folders send none, and
/// programs replace files in many ways. Use it from the UI thread.
class FileWatcher : public QObject {
    Q_OBJECT

public:
    FileWatcher();

    /// Replaces the set of watched paths.
    void watch(std::vector<std::string> paths);

Q_SIGNALS:
    /// Emitted for every path on every poll, changed or not. `version` comes from fileVersionOf().
    void polled(const std::string& path, const std::string& version);

private:
    void poll();

    std::vector<std::string> paths_;
    bool isRunning_ = false;
    QTimer timer_;
    TaskQueue worker_;
};

} // namespace ocellus::model
