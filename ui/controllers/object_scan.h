#pragma once

#include "ui/controllers/source_runner.h"
#include "ui/model/workspace.h"

#include <QTimer>

#include <stop_token>

namespace ocellus::controllers {

/// Searches every frame of the current source for the match step's reference object, in the background. Restarts
/// whenever the results become stale.
class ObjectScan : public QObject {
    Q_OBJECT

public:
    ObjectScan(model::Workspace& workspace, SourceRunner::Submit submit);
    ~ObjectScan() override { stop_.request_stop(); }

    /// The inlier count of the best match in each frame, or nullopt for a frame not yet scanned. Empty if there is
    /// nothing to search for.
    const std::vector<std::optional<int>>& inliers() const { return inliers_; }

    /// The scan pauses during exports, and resumes at the same frame.
    void pause();
    void resume();

Q_SIGNALS:
    void changed();

private:
    void restart();
    void scan();

    model::Workspace& workspace_;
    std::vector<Region> regions_;
    std::vector<std::optional<int>> inliers_;
    int next_ = 0;
    bool isPaused_ = false;
    QTimer debounce_; ///< Delays the scan until a slider stops moving
    std::stop_source stop_;
    SourceRunner runner_;
};

} // namespace ocellus::controllers
