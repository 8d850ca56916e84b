#pragma once

#include "engine/base/task_queue.h"

#include <QObject>

namespace ocellus::model {

class Workspace;

/// Runs tasks in order on the thread pool, and reports their exceptions through Workspace::errorOccurred(). The
/// destructor waits for all tasks.
class SerialTaskQueue {
public:
    explicit SerialTaskQueue(Workspace& workspace) : workspace_(workspace) {}

    void post(std::function<void()> task);

    /// Like post(), but a failure is reported as a failed autosave, which has lost nothing yet.
    void postAutosave(std::function<void()> task);

    void waitForAll();

private:
    /// `messageFormat` has a %1 for the error's text.
    void post(std::function<void()> task, const QString& messageFormat);

    Workspace& workspace_;
    QObject receiver_; ///< Target of postTo(), since the workspace may be destroyed first
    TaskQueue worker_;
};

} // namespace ocellus::model
