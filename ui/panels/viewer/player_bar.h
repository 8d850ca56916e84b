#pragma once

#include "ui/controllers/object_scan.h"
#include "ui/controllers/playback.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace ocellus::panels {

/// Playback controls: play, pause, step and a frame slider. Visible only for a source with several frames.
class PlayerBar : public QWidget {
    Q_OBJECT

public:
    PlayerBar(model::Workspace& workspace, controllers::PreviewController& previews,
              controllers::ObjectScan& objectScan, controllers::Playback& playback);

private:
    void refresh();

    model::Workspace& workspace_;
    controllers::PreviewController& previews_;
    QSlider* scrubber_;
    QLabel* position_;
};

} // namespace ocellus::panels
