#pragma once

#include "engine/core/worker_pool.h"

#include <QTimer>

#include <string>

namespace ocellus {

/// Reads the versions of files and folders again and again, on a worker. It polls, since network folders give no notice
/// of a change, and programs replace files in many ways. It belongs to the UI thread.
class FileWatcher : public QObject {
    Q_OBJECT

public:
    FileWatcher();

    /// In place of the earlier ones.
    void watch(std::vector<std::string> paths);

Q_SIGNALS:
    /// For each path in each round, whether it has changed or not. `version` is that of fileVersionOf().
    void polled(const std::string& path, const std::string& version);

private:
    void poll();

    std::vector<std::string> paths_;
    bool isRunning_ = false;
    QTimer pause_;
    WorkerPool worker_{1};
};

} // namespace ocellus
