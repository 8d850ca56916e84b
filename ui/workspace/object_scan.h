#pragma once

#include "ui/workspace/source_runner.h"
#include "ui/workspace/workspace.h"

#include <QTimer>

#include <stop_token>

namespace ocellus {

/// Looks for the object in all the frames of the source, in the background, and again whenever that is out of date.
class ObjectScan : public QObject {
    Q_OBJECT

public:
    ObjectScan(Workspace& workspace, SourceRunner::Submit submit);
    ~ObjectScan() override { stop_.request_stop(); }

    /// By frame, of its best copy; none for a frame that has not been seen yet. Empty when nothing is sought.
    const std::vector<std::optional<int>>& inliers() const { return inliers_; }

    /// It gives way to exports, and then goes on where it was.
    void pause();
    void resume();

Q_SIGNALS:
    void changed();

private:
    void restart();
    void scan();

    Workspace& workspace_;
    std::vector<Region> regions_;
    std::vector<std::optional<int>> inliers_;
    int next_ = 0;
    bool isPaused_ = false;
    QTimer debounce_; ///< So that a slider can come to rest first
    std::stop_source stop_;
    SourceRunner runner_;
};

} // namespace ocellus
