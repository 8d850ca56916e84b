#pragma once

#include "ui/controllers/source_scanner.h"
#include "ui/model/workspace.h"

#include <QTimer>

#include <stop_token>

namespace ocellus::controllers {

/// The best match in one frame. One that was found as a template may have no inliers.
struct FrameMatch {
    bool isFound = false;
    int inliers = 0;

    auto operator<=>(const FrameMatch&) const = default;
};

/// Searches every frame of the current source for the match step's reference object, in the background. Restarts
/// whenever the results become stale.
class ObjectScan : public QObject {
    Q_OBJECT

public:
    ObjectScan(model::Workspace& workspace, DeviceController& devices);

    /// One for each frame, or nullopt for a frame not yet scanned. Empty if there is nothing to search for.
    const std::vector<std::optional<FrameMatch>>& matches() const { return matches_; }

    void setPaused(bool isPaused) { scanner_.setPaused(isPaused); }

Q_SIGNALS:
    void changed();

private:
    void restart();
    void scan();

    model::Workspace& workspace_;
    std::vector<Region> regions_;
    std::vector<std::optional<FrameMatch>> matches_;

    SourceScanner scanner_;
};

} // namespace ocellus::controllers
