#pragma once

#include "engine/core/worker_pool.h"

#include <QObject>

namespace ocellus {

class Workspace;

/// Slow work, done in order on a thread of its own. The person is told of whatever a task throws. The destructor lets
/// every task finish.
class SerialTaskQueue {
public:
    explicit SerialTaskQueue(Workspace& workspace) : workspace_(workspace) {}

    void post(std::function<void()> task);

    /// For a task that keeps a spare copy, whose failure loses nothing yet.
    void postAutosave(std::function<void()> task);

    void waitForAll();

private:
    /// `wording` has a %1 for the cause.
    void post(std::function<void()> task, const QString& messageFormat);

    Workspace& workspace_;
    QObject receiver_; ///< Its own, since the workspace may be destroyed first
    WorkerPool worker_{1};
};

} // namespace ocellus
