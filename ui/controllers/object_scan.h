#pragma once

#include "ui/controllers/source_scanner.h"
#include "ui/model/workspace.h"

#include <QTimer>

#include <stop_token>

namespace ocellus::controllers {

/// Searches every frame of the current source for the match step's reference object, in the background. Restarts
/// whenever the results become stale.
class ObjectScan : public QObject {
    Q_OBJECT

public:
    ObjectScan(model::Workspace& workspace, DeviceController& devices);

    /// The inlier count of the best match in each frame, or nullopt for a frame not yet scanned. Empty if there is
    /// nothing to search for.
    const std::vector<std::optional<int>>& inliers() const { return inliers_; }

    void setPaused(bool isPaused) { scanner_.setPaused(isPaused); }

Q_SIGNALS:
    void changed();

private:
    void restart();
    void scan();

    model::Workspace& workspace_;
    std::vector<Region> regions_;
    std::vector<std::optional<int>> inliers_;

    SourceScanner scanner_;
};

} // namespace ocellus::controllers
