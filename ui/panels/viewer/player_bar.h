#pragma once

#include "ui/controllers/playback.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace ocellus {

/// Playback controls: play, pause, step and a frame slider. Visible only for a source with several frames.
class PlayerBar : public QWidget {
    Q_OBJECT

public:
    PlayerBar(Workspace& workspace, EngineBridge& engine, Playback& playback);

private:
    void refresh();

    Workspace& workspace_;
    EngineBridge& engine_;
    QSlider* scrubber_;
    QLabel* position_;
};

} // namespace ocellus
